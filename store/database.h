/*
 * SQLite, as the reader and the writer both use it. Private to store/.
 *
 * The first failure sticks: it is kept with the log's name, and every later statement does nothing.
 * So a sequence of statements is checked once, by database_check().
 */
#pragma once

#include "base/error.h"
#include "store/model/stack.h"
#include "store/sql_value.h"

#include <sqlite3.h>
#include <stdint.h>

enum { LOG_APPLICATION_ID = 0x4f504c47, LOG_FORMAT = 2 };

/* The text of store/schema.sql. */
extern const char log_schema[];

struct database {
    sqlite3 *handle;
    char *path;             /* as the user wrote it */
    GHashTable *statements; /* by the address of their text */
    GError *failure;
    struct read_file *file; /* NULL unless it was opened by database_open_to_read() */
};

struct read_file {
    int fd;
    bool is_being_written; /* by oplog, just before the state that is read */
    bool is_in_wal_mode;   /* so that another connection may find another state */
};

void database_open(struct database *database, const char *path, int flags);
/*
 * Opens a file to read the state that it has now, whatever happens to it later. A process that has
 * a writer of that file must not call this: closing it would drop the writer's locks.
 */
void database_open_to_read(struct database *database, const char *path);
void database_close(struct database *database);

/* False, with the first failure, if there was one. */
bool database_check(const struct database *database, GError **error);
/* Fails with the news that the log's `what` makes no sense. */
void database_damaged(struct database *database, const char *what);

/* Fails with the connection's last error, of a call that was made on the handle itself. */
void database_failed(struct database *database);

/*
 * These change the journal mode with no rollback journal: one that a kill or a power cut left would
 * lock out readers, who never write. All that changes is a few bytes of the file's first sector.
 */
void database_enter_wal(struct database *database);
/* Copies and syncs the WAL first. Returns SQLite's code, and is no failure: the log is whole. */
int database_leave_wal(struct database *database);

/* Fills an empty database with the pages of another. */
void database_copy(struct database *database, const struct database *from);

/* The first column of a statement's first row, or 0. */
int64_t database_number(struct database *database, const char *sql);

/* Runs statements that take no parameters. */
void database_script(struct database *database, const char *sql);

/*
 * Binds a statement, which is prepared once: `sql` must never move. Strings and blobs must outlive
 * its last step. Returns NULL after a failure.
 */
sqlite3_stmt *database_bind(struct database *database, const char *sql, struct sql_values values);
/* The same, with the parameters that SQL_VALUES() takes. */
#define database_query(database, sql, ...) database_bind(database, sql, SQL_VALUES(__VA_ARGS__))
/* Steps to the next row. False at the end or on failure. */
bool database_row(struct database *database, sqlite3_stmt *statement);

/* A column of the current row, with "" for NULL. It lasts until the next step. */
const char *database_text(sqlite3_stmt *row, int column);
/* The same for good: with "" for NULL, and with NULL for it. */
const char *database_interned(sqlite3_stmt *row, int column);
const char *database_interned_or_null(sqlite3_stmt *row, int column);
/* A column's number, or `otherwise` for NULL. */
int64_t database_integer_or(sqlite3_stmt *row, int column, int64_t otherwise);
/* The columns class, method, file and line, from `first` on. */
struct frame database_frame(sqlite3_stmt *row, int first);

/* Binds and runs a statement that returns no rows. */
#define database_run(database, ...)                                                                \
    ((void)database_row(database, database_query(database, __VA_ARGS__)))
