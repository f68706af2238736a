#include "store/read/rows.h"

/* True, which makes the statement return, when there is no room for another. */
static void take_row(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct rows *rows = sqlite3_user_data(context);
    if (!rows->is_fetching || count > MOST_COLUMNS) {
        sqlite3_result_error(context, "that function is oplog's own", -1);
        return;
    }
    struct row *row = &rows->fetched[rows->count++];
    row->nulls = 0;
    for (int i = 0; i < count; i++) {
        row->columns[i] = sqlite3_value_int64(values[i]);
        if (!row->columns[i] && sqlite3_value_type(values[i]) == SQLITE_NULL)
            row->nulls |= 1U << i;
    }
    rows->is_fetching = rows->count < ROWS_AT_A_TIME;
    sqlite3_result_int(context, !rows->is_fetching);
}

void rows_prepare(struct rows *rows, struct database *database, const char *function)
{
    sqlite3_create_function(database->handle, function, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, rows,
                            take_row, NULL, NULL);
}

void rows_start(struct rows *rows, sqlite3_stmt *statement)
{
    rows->statement = statement;
    rows->count = rows->next = 0;
}

const struct row *rows_peek(struct rows *rows, struct database *database)
{
    if (rows->next == rows->count && rows->statement) {
        rows->count = rows->next = 0;
        rows->is_fetching = true;
        if (!database_row(database, rows->statement))
            rows->statement = NULL;
        rows->is_fetching = false;
    }
    return rows->next < rows->count ? &rows->fetched[rows->next] : NULL;
}
