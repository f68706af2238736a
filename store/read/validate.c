/*
 * database_open() turns off views, triggers and checks. SQLite has no switch for virtual tables,
 * generated columns and expressions in indexes, so a file with any of them is refused.
 *
 * Pragmas are statements here: a table in the file could stand in for one that is used as a table.
 */
#include "store/read/validate.h"

/* Columns of the results of pragmas. */
enum { TABLE_XINFO_HIDDEN = 6, INDEX_LIST_PARTIAL = 4, INDEX_XINFO_COLUMN = 1 };
enum { COLUMN_IS_EXPRESSION = -2 };

static bool validate_format(struct database *database, GError **error)
{
    int64_t application = database_number(database, "PRAGMA application_id");
    int format = (int)database_number(database, "PRAGMA user_version");
    if (!database_check(database, error))
        return false;
    if (application != LOG_APPLICATION_ID || format < 1)
        return fail(error, "%s is not an oplog log; record one with oplog-bpf", database->path);
    return format <= LOG_FORMAT ||
           fail(error, "%s has format %d, and this oplog reads up to format %d; upgrade oplog",
                database->path, format, LOG_FORMAT);
}

/* Whether a column of a pragma's result is, or is not, `value` in some row. */
static bool any_row(struct database *database, const char *pragma, const char *name, int column,
                    bool is, int value)
{
    char *sql = sqlite3_mprintf("PRAGMA main.%s(%Q)", pragma, name);
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(database->handle, sql, -1, &row, NULL) != SQLITE_OK)
        database_damaged(database, "the schema");
    sqlite3_free(sql);
    bool found = false;
    while (!found && database_row(database, row))
        found = (sqlite3_column_int(row, column) == value) == is;
    sqlite3_finalize(row);
    return found;
}

static bool starts_with(const char *text, const char *start)
{
    return g_ascii_strncasecmp(text, start, strlen(start)) == 0;
}

/* SQLite has checked that a row's type and name are those in its SQL. */
static const char *code_in(struct database *database, const char *type, const char *name,
                           const char *sql)
{
    if (starts_with(type, "index"))
        return any_row(database, "index_xinfo", name, INDEX_XINFO_COLUMN, true,
                       COLUMN_IS_EXPRESSION)
                   ? "an index on an expression"
                   : NULL;
    if (!starts_with(type, "table"))
        return NULL;
    if (!starts_with(sql, "CREATE TABLE "))
        return "a virtual table";
    if (any_row(database, "table_xinfo", name, TABLE_XINFO_HIDDEN, false, 0))
        return "a generated column";
    return any_row(database, "index_list", name, INDEX_LIST_PARTIAL, false, 0) ? "a partial index"
                                                                               : NULL;
}

bool validate_log(struct database *database, GError **error)
{
    if (!validate_format(database, error))
        return false;
    sqlite3_stmt *row = database_query(database, "SELECT type, name, sql FROM main.sqlite_master");
    while (database_row(database, row)) {
        const char *name = database_text(row, 1);
        const char *code = code_in(database, database_text(row, 0), name, database_text(row, 2));
        if (code)
            return fail(error,
                        "%s has %s (%s), and oplog runs nothing that a log holds; drop that with "
                        "sqlite3, or record it again",
                        database->path, code, name);
    }
    return database_check(database, error);
}
