#include "store/database.h"

enum { BUSY_TIMEOUT_MS = 1000 };

static void note_failure(struct database *database)
{
    if (database->failure)
        return;
    int code = sqlite3_errcode(database->handle), cause = sqlite3_system_errno(database->handle);
    const char *text = sqlite3_errmsg(database->handle);
    if (code == SQLITE_NOTADB)
        error_set(&database->failure, "%s is not an oplog log; record one with oplog-bpf",
                  database->path);
    else if (code == SQLITE_CORRUPT)
        error_set(&database->failure, "%s is damaged or cut short (%s); copy or record it again",
                  database->path, text);
    else if (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT)
        error_set(&database->failure,
                  "%s is damaged, or not as this oplog writes it (%s); copy or record it again",
                  database->path, text);
    else if (code == SQLITE_BUSY)
        error_set(&database->failure,
                  "%s is in use by another program; try again when that is done", database->path);
    else if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause)
        error_set(&database->failure, "%s: %s: %s", database->path, text, g_strerror(cause));
    else
        error_set(&database->failure, "%s: %s", database->path, text);
}

static void finalize(gpointer statement)
{
    sqlite3_finalize(statement);
}

/* Its statistics take a global lock at every allocation. */
static gpointer configure_sqlite(G_GNUC_UNUSED gpointer unused)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    return NULL;
}

/* Nothing is written through a link in the log's own place. SQLite would refuse a folder's too. */
static void resolve_folder(char **path)
{
    g_autofree char *folder = g_path_get_dirname(*path);
    g_autofree char *name = g_path_get_basename(*path);
    g_autofree char *real = realpath(folder, NULL);
    g_free(*path);
    *path = g_build_filename(real ?: folder, name, NULL);
}

void database_open(struct database *database, const char *path, int flags)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, configure_sqlite, NULL);
    database->path = g_strdup(path);
    database->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    /* SQLite gives names such as ":memory:" and "file:x" a meaning of their own. */
    g_autofree char *plain = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    if (flags & SQLITE_OPEN_READWRITE) {
        resolve_folder(&plain);
        flags |= SQLITE_OPEN_NOFOLLOW;
    }
    if (sqlite3_open_v2(plain, &database->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        note_failure(database);
        return;
    }
    sqlite3_busy_timeout(database->handle, BUSY_TIMEOUT_MS);
    /* A file could use these to make a statement run its code. vetting.c has more. */
    sqlite3_exec(database->handle, "PRAGMA ignore_check_constraints = ON", NULL, NULL, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
}

void database_close(struct database *database)
{
    g_clear_pointer(&database->statements, g_hash_table_unref);
    g_clear_pointer(&database->handle, sqlite3_close);
    g_clear_pointer(&database->path, g_free);
    g_clear_error(&database->failure);
}

bool database_check(const struct database *database, GError **error)
{
    if (database->failure)
        g_propagate_error(error, g_error_copy(database->failure));
    return !database->failure;
}

void database_damaged(struct database *database, const char *what)
{
    if (!database->failure)
        error_set(&database->failure, "%s is damaged (%s makes no sense); copy or record it again",
                  database->path, what);
}

void database_script(struct database *database, const char *sql)
{
    if (!database->failure && sqlite3_exec(database->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(database);
}

static int bind_integer(sqlite3_stmt *statement, int index, const int64_t *number)
{
    return number ? sqlite3_bind_int64(statement, index, *number)
                  : sqlite3_bind_null(statement, index);
}

static int bind(sqlite3_stmt *statement, int index, char type, va_list *args)
{
    switch (type) {
    case 'p':
        return bind_integer(statement, index, va_arg(*args, const int64_t *));
    case 'd':
        return sqlite3_bind_double(statement, index, va_arg(*args, double));
    case 't':
        return sqlite3_bind_text(statement, index, va_arg(*args, const char *), -1, SQLITE_STATIC);
    case 'b': {
        const void *data = va_arg(*args, const void *);
        return sqlite3_bind_blob64(statement, index, data, va_arg(*args, size_t), SQLITE_STATIC);
    }
    default: {
        int64_t number = va_arg(*args, int64_t);
        bool none = (type == 'z' && number == 0) || (type == 'n' && number < 0);
        return bind_integer(statement, index, none ? NULL : &number);
    }
    }
}

sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...)
{
    if (database->failure)
        return NULL;
    int status = SQLITE_OK;
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, sql);
    if (statement)
        sqlite3_reset(statement);
    else if ((status = sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL)) ==
             SQLITE_OK)
        g_hash_table_insert(database->statements, (gpointer)sql, statement);

    va_list args;
    va_start(args, types);
    for (int i = 0; types[i] && status == SQLITE_OK; i++)
        status = bind(statement, i + 1, types[i], &args);
    va_end(args);
    if (status != SQLITE_OK)
        note_failure(database);
    return database->failure ? NULL : statement;
}

bool database_row(struct database *database, sqlite3_stmt *statement)
{
    if (database->failure)
        return false;
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        note_failure(database);
    return status == SQLITE_ROW;
}

const char *database_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column) ?: "";
}

const char *database_interned(sqlite3_stmt *row, int column)
{
    return g_intern_string(database_text(row, column));
}

const char *database_interned_or_null(sqlite3_stmt *row, int column)
{
    return g_intern_string((const char *)sqlite3_column_text(row, column));
}

int64_t database_integer_or(sqlite3_stmt *row, int column, int64_t otherwise)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? otherwise
                                                           : sqlite3_column_int64(row, column);
}

struct frame database_frame(sqlite3_stmt *row, int first)
{
    return (struct frame){database_interned(row, first), database_interned(row, first + 1),
                          database_interned_or_null(row, first + 2),
                          database_integer_or(row, first + 3, LINE_UNKNOWN)};
}
