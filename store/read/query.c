#include "store/read/query.h"

#include "store/read/reader_internal.h"

#include <string.h>

struct query {
    sqlite3_stmt *statement;
    const char **columns;
};

/* Temporary views hide those of the same name in the file, which a reader refuses to run. */
static void define_views(struct database *database)
{
    g_autoptr(GString) views = g_string_new(strstr(log_schema, "CREATE VIEW"));
    g_string_replace(views, "CREATE VIEW", "CREATE TEMP VIEW IF NOT EXISTS", 0);
    database_script(database, views->str);
}

static bool has_statement(sqlite3 *handle, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    bool has = sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) != SQLITE_OK || statement;
    sqlite3_finalize(statement);
    return has;
}

static bool prepare(struct query *query, sqlite3 *handle, const char *sql, GError **error)
{
    const char *rest;
    if (sqlite3_prepare_v2(handle, sql, -1, &query->statement, &rest) != SQLITE_OK)
        return fail(error, "%s; ls tables lists what there is", sqlite3_errmsg(handle));
    /* SQLite counts ATTACH and BEGIN as reading too, but they have no columns. */
    if (!query->statement || !sqlite3_stmt_readonly(query->statement) ||
        !sqlite3_column_count(query->statement))
        return fail(error, "sql only reads; give it a SELECT");
    return !has_statement(handle, rest) || fail(error, "sql takes one statement at a time");
}

struct query *query_new(struct log_reader *reader, const char *sql, GError **error)
{
    define_views(&reader->database);
    g_autoptr(Query) query = g_new0(struct query, 1);
    if (!log_reader_check(reader, error) || !prepare(query, reader->database.handle, sql, error))
        return NULL;
    int count = sqlite3_column_count(query->statement);
    query->columns = g_new0(const char *, count + 1);
    for (int i = 0; i < count; i++)
        query->columns[i] = g_intern_string(sqlite3_column_name(query->statement, i));
    return g_steal_pointer(&query);
}

void query_free(struct query *query)
{
    sqlite3_finalize(query->statement);
    g_free(query->columns);
    g_free(query);
}

const char *const *query_columns(const struct query *query)
{
    return query->columns;
}

bool query_next(struct query *query, GError **error)
{
    int status = sqlite3_step(query->statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        error_set(error, "%s", sqlite3_errmsg(sqlite3_db_handle(query->statement)));
    return status == SQLITE_ROW;
}

struct value query_value(struct query *query, int column)
{
    sqlite3_stmt *row = query->statement;
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_NULL)
        return (struct value){.type = VALUE_NULL};
    if (type == SQLITE_INTEGER)
        return (struct value){VALUE_INTEGER, .integer = sqlite3_column_int64(row, column)};
    if (type == SQLITE_FLOAT)
        return (struct value){VALUE_REAL, .real = sqlite3_column_double(row, column)};
    struct value value = {type == SQLITE_TEXT ? VALUE_TEXT : VALUE_BLOB,
                          .bytes = database_text(row, column)};
    value.size = sqlite3_column_bytes(row, column);
    return value;
}

static int64_t count_rows(struct database *database, const char *table)
{
    char *sql = sqlite3_mprintf("SELECT count(*) FROM main.\"%w\"", table);
    sqlite3_stmt *row = database_query(database, g_intern_string(sql));
    sqlite3_free(sql);
    return database_row(database, row) ? sqlite3_column_int64(row, 0) : 0;
}

GArray *query_tables(struct log_reader *reader)
{
    struct database *database = &reader->database;
    define_views(database);
    GArray *tables = g_array_new(FALSE, FALSE, sizeof(struct stored_table));
    sqlite3_stmt *row = database_query(
        database,
        "SELECT name, type, (SELECT group_concat(c.name, ', ') FROM pragma_table_info(t.name) c)"
        " FROM (SELECT name, type FROM temp.sqlite_master WHERE type = 'view' AND name NOT IN"
        "           (SELECT name FROM main.sqlite_master WHERE type = 'table') UNION ALL"
        "       SELECT name, type FROM main.sqlite_master WHERE type = 'table' AND rootpage) t");
    while (database_row(database, row)) {
        struct stored_table table = {database_interned(row, 0), database_interned(row, 2), -1};
        if (g_str_equal(database_text(row, 1), "table"))
            table.rows = count_rows(database, table.name);
        g_array_append_val(tables, table);
    }
    return tables;
}
