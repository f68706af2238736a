#include "store/write/batch.h"

#include <string.h>

enum { BATCH_ROWS = 32 };

struct batch {
    struct database *database;
    char *insert_one, *insert_all;
    int columns, rows;
    struct sql_value cells[];
};

static char *insert_of(const char *into, int columns, int rows)
{
    GString *sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT OR REPLACE INTO %s VALUES ", into);
    for (int i = 0; i < rows * columns; i++)
        g_string_append(sql, i == 0 ? "(?" : i % columns ? ",?" : "),(?");
    return g_string_free(g_string_append_c(sql, ')'), FALSE);
}

struct batch *batch_new(struct database *database, const char *into, int columns)
{
    struct batch *batch = g_malloc(sizeof *batch + sizeof(struct sql_value[BATCH_ROWS]) * columns);
    *batch = (struct batch){.database = database,
                            .insert_one = insert_of(into, columns, 1),
                            .insert_all = insert_of(into, columns, BATCH_ROWS),
                            .columns = columns};
    return batch;
}

void batch_free(struct batch *batch)
{
    g_free(batch->insert_one);
    g_free(batch->insert_all);
    g_free(batch);
}

static void insert(struct batch *batch, const char *sql, int first_row, int rows)
{
    struct sql_values values = {batch->cells + (ptrdiff_t)first_row * batch->columns,
                                rows * batch->columns};
    database_row(batch->database, database_bind(batch->database, sql, values));
}

void batch_add(struct batch *batch, struct sql_values row)
{
    g_assert(row.count == batch->columns);
    memcpy(batch->cells + (ptrdiff_t)batch->rows++ * batch->columns, row.items,
           row.count * sizeof *row.items);
    if (batch->rows == BATCH_ROWS) {
        insert(batch, batch->insert_all, 0, BATCH_ROWS);
        batch->rows = 0;
    }
}

void batch_flush(struct batch *batch)
{
    for (int row = 0; row < batch->rows; row++)
        insert(batch, batch->insert_one, row, 1);
    batch->rows = 0;
}
