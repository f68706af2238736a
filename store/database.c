#include "store/database.h"

#include "base/fd.h"
#include "base/memory.h"
#include "store/log_file.h"

#include <errno.h>
#include <fcntl.h>

enum {
    BUSY_TIMEOUT_MS = 1000,
    /* A writer of oplog's shuts readers out for a few syncs as it closes the log. */
    CLOSING_TIMEOUT_MS = 30000,
};

/* In SQLite's file header. */
enum { READ_VERSION_AT = 19, READ_VERSION_WAL = 2 };

const char log_schema[] =
#include "store/schema.sql.inc"
    ;

void database_failed(struct database *database)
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
    else if (code == SQLITE_NOMEM || (code == SQLITE_IOERR && cause == ENOMEM))
        error_set(&database->failure, OUT_OF_MEMORY " for %s; " OUT_OF_MEMORY_ADVICE,
                  database->path);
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

static void open_as(struct database *database, const char *path, const char *name, int flags)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, configure_sqlite, NULL);
    database->path = g_strdup(path);
    database->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    if (sqlite3_open_v2(name, &database->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        database_failed(database);
        return;
    }
    sqlite3_busy_timeout(database->handle, BUSY_TIMEOUT_MS);
    /* A file could use these to make a statement run its code. vetting.c has more. */
    sqlite3_exec(database->handle, "PRAGMA ignore_check_constraints = ON", NULL, NULL, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
}

void database_open(struct database *database, const char *path, int flags)
{
    /* SQLite gives names such as ":memory:" and "file:x" a meaning of their own. */
    g_autofree char *plain = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    if (flags & SQLITE_OPEN_READWRITE) {
        resolve_folder(&plain);
        flags |= SQLITE_OPEN_NOFOLLOW;
    }
    open_as(database, path, plain, flags);
}

static bool says_wal(int fd)
{
    uint8_t version = 0;
    return pread(fd, &version, 1, READ_VERSION_AT) == 1 && version == READ_VERSION_WAL;
}

/*
 * To read in WAL mode, SQLite creates FILE-wal and FILE-shm. Where that cannot be done, and writers
 * can be kept out, it needs neither: it indexes the WAL in memory, if it takes itself to be alone.
 */
static bool open_unwritable(struct database *database, const char *path, int fd)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    if (!real || !says_wal(fd) || eaccess(folder, W_OK) == 0 || !log_file_keep_writers_out(fd))
        return false;
    g_autofree char *wal = g_strconcat(real, "-wal", NULL);
    g_autofree char *escaped = g_uri_escape_string(real, "/", FALSE);
    struct stat status;
    bool has_wal = stat(wal, &status) == 0 && status.st_size;
    g_autofree char *uri =
        g_strconcat("file:", escaped, has_wal ? "?vfs=unix-none" : "?immutable=1", NULL);
    open_as(database, path, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    database_script(database, "PRAGMA locking_mode = EXCLUSIVE");
    return true;
}

static bool open_file(struct read_file *file, const char *path, GError **error)
{
    struct stat status;
    file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return fail_errno(error, "cannot read the log %s", path);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s is not an oplog log, nor even a file; record one with oplog-bpf",
                    path);
    file->is_being_written = log_file_is_locked(file->fd);
    return log_file_check_parts(path, error);
}

void database_open_to_read(struct database *database, const char *path)
{
    struct read_file *file = database->file = g_new0(struct read_file, 1);
    if (!open_file(file, path, &database->failure))
        return;
    if (!open_unwritable(database, path, file->fd))
        database_open(database, path, SQLITE_OPEN_READONLY);
    if (database->failure)
        return;
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (file->is_being_written)
        sqlite3_busy_timeout(database->handle, CLOSING_TIMEOUT_MS);
    database_script(database, "PRAGMA cell_size_check = ON; BEGIN; PRAGMA schema_version");
    if (database->failure)
        return;
    file->is_in_wal_mode = says_wal(file->fd);
    if (!fd_is_at(file->fd, path))
        error_set(&database->failure, "%s has just been replaced; try again", path);
    /* Without this lock, a writer that closes the log would copy its WAL in under the reader. */
    else if (!log_file_share(file->fd))
        error_set_errno(&database->failure, "cannot lock the log %s", path);
}

void database_close(struct database *database)
{
    g_clear_pointer(&database->statements, g_hash_table_unref);
    g_clear_pointer(&database->handle, sqlite3_close);
    if (database->file)
        fd_clear(&database->file->fd);
    g_clear_pointer(&database->file, g_free);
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
        database_failed(database);
}

int64_t database_number(struct database *database, const char *sql)
{
    sqlite3_stmt *row = database_query(database, sql);
    int64_t number = database_row(database, row) ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_reset(row);
    return number;
}

void database_enter_wal(struct database *database)
{
    sqlite3_stmt *row = database_query(database, "PRAGMA journal_mode");
    bool is_in = database_row(database, row) && g_str_equal(database_text(row, 0), "wal");
    sqlite3_reset(row);
    if (!is_in)
        database_script(database, "PRAGMA journal_mode = MEMORY; PRAGMA journal_mode = WAL");
}

/* Leaving locks readers out, so it is left nothing to copy. */
int database_leave_wal(struct database *database)
{
    return sqlite3_exec(database->handle,
                        "PRAGMA wal_checkpoint(PASSIVE); PRAGMA journal_mode = MEMORY", NULL, NULL,
                        NULL);
}

void database_copy(struct database *database, const struct database *from)
{
    if (database->failure)
        return;
    sqlite3_backup *backup = sqlite3_backup_init(database->handle, "main", from->handle, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
    if (sqlite3_backup_finish(backup) != SQLITE_OK || status != SQLITE_DONE)
        database_failed(database);
}

static int bind(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, index, value->data, -1, SQLITE_STATIC);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, index, value->data, value->bytes, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

sqlite3_stmt *database_bind(struct database *database, const char *sql, struct sql_values values)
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

    for (int i = 0; i < values.count && status == SQLITE_OK; i++)
        status = bind(statement, i + 1, &values.items[i]);
    if (status != SQLITE_OK)
        database_failed(database);
    return database->failure ? NULL : statement;
}

bool database_row(struct database *database, sqlite3_stmt *statement)
{
    if (database->failure)
        return false;
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        database_failed(database);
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
    sqlite3_value *value = sqlite3_column_value(row, column);
    return sqlite3_value_type(value) == SQLITE_NULL ? otherwise : sqlite3_value_int64(value);
}

struct frame database_frame(sqlite3_stmt *row, int first)
{
    return (struct frame){database_interned(row, first), database_interned(row, first + 1),
                          database_interned_or_null(row, first + 2),
                          database_integer_or(row, first + 3, LINE_UNKNOWN)};
}
