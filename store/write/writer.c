/* Creating a log, committing to it and closing it. */
#include "store/write/writer_internal.h"

#include "base/fd.h"
#include "store/log_file.h"
#include "store/read/reader_internal.h"
#include "store/sources/index_internal.h"
#include "store/write/old_log.h"

#include <errno.h>

/* A log with room for few values has small pages, or its empty tables would be most of it. */
enum { SMALL_PAGE_BYTES = 4096, SMALL_BUDGET = 4 << 20 };

/* Keeps only the sources of a log with no ops, whose tables are the same in every format. */
static void renew_schema(struct database *database)
{
    g_autoptr(GString) script = g_string_new(NULL);
    sqlite3_stmt *row =
        database_query(database, "SELECT printf('DROP %s \"%w\";', type, name) FROM sqlite_schema"
                                 " WHERE type IN ('table', 'view') AND name NOT GLOB 'source_*'"
                                 " AND name NOT GLOB 'sqlite_*'");
    while (database_row(database, row))
        g_string_append(script, database_text(row, 0));
    database_script(database, script->str);
    g_string_assign(script, log_schema);
    g_string_replace(script, "CREATE TABLE ", "CREATE TABLE IF NOT EXISTS ", 0);
    g_string_replace(script, "CREATE INDEX ", "CREATE INDEX IF NOT EXISTS ", 0);
    database_script(database, script->str);
}

static void write_header(struct log_writer *writer, bool reused)
{
    struct database *database = &writer->database;
    g_autofree char *settings = g_strdup_printf(
        "PRAGMA page_size = %d; PRAGMA synchronous = %s; PRAGMA secure_delete = OFF;"
        "PRAGMA temp_store = MEMORY",
        writer->options.keep_values && writer->options.budget > SMALL_BUDGET ? VALUES_PAGE_BYTES
                                                                             : SMALL_PAGE_BYTES,
        writer->options.durable ? "NORMAL" : "OFF");
    database_script(database, settings);
    /* A new file has nothing that a journal could save. */
    if (reused)
        database_enter_wal(database);
    else
        database_script(database, "PRAGMA journal_mode = MEMORY");
    g_autofree char *identity =
        g_strdup_printf("BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d",
                        LOG_APPLICATION_ID, LOG_FORMAT);
    database_script(database, identity);
    if (reused)
        renew_schema(database);
    else
        database_script(database, log_schema);
    database_run(database, "INSERT INTO run (started_ns) VALUES (?)", writer->options.started_ns);
    for (const char *const *prefix = writer->options.skipped_prefixes; prefix && *prefix; prefix++)
        database_run(database, "INSERT OR IGNORE INTO skipped_prefix VALUES (?)", *prefix);
    /* A read opens the WAL. The checkpoint would do that by resolving every view, which is slow. */
    database_script(database, "COMMIT; PRAGMA journal_mode = WAL; PRAGMA user_version;"
                              "PRAGMA wal_checkpoint(PASSIVE)");
}

static void start_values(struct log_writer *writer)
{
    const struct log_options *options = &writer->options;
    if (!options->keep_values || writer->database.failure)
        return;
    writer->spool =
        spool_new(&writer->database, sqlite3_db_filename(writer->database.handle, "main"));
    writer->budget = budget_new(&writer->database, writer->spool, options->budget, options->keep);
    if (options->uncached)
        writer->page_cache = page_cache_new(writer->lock, spool_fd(writer->spool));
}

static void start_syncing(struct log_writer *writer)
{
    struct database *database = &writer->database;
    if (database->failure)
        return;
    if (!writer->options.durable)
        sqlite3_wal_autocheckpoint(database->handle, COMMIT_BYTES / VALUES_PAGE_BYTES);
    else if (log_file_sync(writer->lock, writer->file.path, &database->failure))
        writer->checkpointer = checkpointer_new(database, writer->lock, writer->file.wal,
                                                writer->spool ? spool_fd(writer->spool) : -1);
}

static void note_sync(struct log_writer *writer, int code)
{
    errno = code;
    if (code && !writer->database.failure)
        error_set_errno(&writer->database.failure, "cannot sync %s to disk", writer->database.path);
}

static void stop_syncing(struct log_writer *writer)
{
    if (writer->checkpointer)
        note_sync(writer, checkpointer_free(g_steal_pointer(&writer->checkpointer)));
}

struct log_writer *log_writer_create(const char *path, const struct log_options *options,
                                     GError **error)
{
    int lock = old_log_reuse(path);
    bool reused = lock >= 0;
    if (!reused && (!old_log_keep(path, error) || (lock = log_file_create(path, error)) < 0))
        return NULL;
    struct log_writer *writer = g_new(struct log_writer, 1);
    *writer = (struct log_writer){
        .lock = lock,
        .file = {.wal = -1, .shm = -1},
        .options = *options,
    };
    log_writer_prepare_rows(writer);
    database_open(&writer->database, path, SQLITE_OPEN_READWRITE);
    start_values(writer);
    write_header(writer, reused);
    log_writer_retain_file(writer);
    start_syncing(writer);
    database_script(&writer->database, "BEGIN");
    if (!database_check(&writer->database, error))
        g_clear_pointer(&writer, log_writer_free);
    return writer;
}

/* What was copied out of the WAL is gone then, and the file is no longer the writer's to change. */
static void check_file(struct log_writer *writer)
{
    if (writer->totals.lost || writer->file.is_closed || !log_writer_is_overwritten(writer))
        return;
    stop_syncing(writer);
    sqlite3_db_config(writer->database.handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    log_writer_remove_parts(writer);
    writer->totals.lost = true;
    g_clear_error(&writer->database.failure);
    error_set(&writer->database.failure,
              "another program wrote over %s during the recording, and the log is lost",
              writer->database.path);
}

static struct wal_state wal_state_of(const struct log_writer *writer)
{
    return writer->checkpointer ? checkpointer_state(writer->checkpointer) : (struct wal_state){0};
}

static bool commit(struct log_writer *writer, bool is_closing)
{
    log_writer_flush_rows(writer);
    check_file(writer);
    database_script(&writer->database, "COMMIT; BEGIN");
    struct wal_state state = wal_state_of(writer);
    if (writer->spool && !writer->database.failure)
        spool_note_commit(writer->spool, state.commits, state.synced_commits, is_closing);
    note_sync(writer, state.sync_errno);
    return !writer->database.failure;
}

bool log_writer_commit(struct log_writer *writer, GError **error)
{
    return commit(writer, false) || database_check(&writer->database, error);
}

bool log_writer_is_full(const struct log_writer *writer)
{
    return writer->spool && spool_is_due(writer->spool);
}

bool log_writer_await_disk(struct log_writer *writer)
{
    return writer->checkpointer && checkpointer_wait(writer->checkpointer);
}

int64_t log_writer_backlog(const struct log_writer *writer, bool *is_pinned)
{
    struct wal_state state = wal_state_of(writer);
    *is_pinned = state.is_pinned;
    return state.backlog_bytes;
}

static bool put_back(struct log_writer *writer, GError **error)
{
    writer->totals.put_back = log_writer_put_back(writer, error);
    writer->totals.lost = !writer->totals.put_back;
    return writer->totals.put_back;
}

static bool sync_file(const struct log_writer *writer, int fd, GError **error)
{
    return !writer->options.durable || log_file_sync(fd, writer->file.path, error);
}

static void show_packing(const struct log_writer *writer, int64_t bytes)
{
    if (writer->options.shows_packing)
        writer->options.shows_packing(bytes, writer->options.data);
}

/* Each commit leaves the log whole, so one that finds no room costs only its being one file. */
static void pack_spool(struct log_writer *writer)
{
    struct database *database = &writer->database;
    spool_end_block(writer->spool);
    for (int64_t block;
         !database->failure && (block = spool_next_block(writer->spool, 0)) != NO_BLOCK;) {
        spool_pack(writer->spool, block);
        if (spool_bytes(writer->spool) && !spool_is_due(writer->spool))
            continue;
        show_packing(writer, MAX(1, spool_bytes(writer->spool)));
        for (bool waits = commit(writer, true); waits;)
            waits = log_writer_await_disk(writer);
    }
    show_packing(writer, 0);
    if (!database->failure || writer->totals.lost || wal_state_of(writer).sync_errno)
        return;
    sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    g_clear_error(&database->failure);
    writer->totals.out_of_room = true;
}

bool log_writer_finish(struct log_writer *writer, enum ending ending, int exit_status,
                       GError **error)
{
    struct database *database = &writer->database;
    database_run(database, "UPDATE run SET ending = ?, exit_status = ?", run_ending_name(ending),
                 sql_count(exit_status));
    if (commit(writer, true) && writer->spool)
        pack_spool(writer);
    if (!sqlite3_get_autocommit(database->handle))
        database_script(database, "COMMIT");
    stop_syncing(writer);
    if (writer->totals.out_of_room && !sync_file(writer, spool_fd(writer->spool), error))
        return false;
    if (!database_check(database, error) || !sync_file(writer, writer->file.wal, error))
        return false;
    /* Leaving WAL mode deletes files by their names, which must still be this log's. */
    if (!log_writer_is_in_place(writer))
        return put_back(writer, error);
    int merged = database_leave_wal(database);
    writer->totals.out_of_room |= merged == SQLITE_FULL || merged == SQLITE_IOERR;
    writer->totals.still_read = merged != SQLITE_OK && !writer->totals.out_of_room;
    writer->file.is_closed = true;
    return sync_file(writer, writer->lock, error) &&
           (fd_is_at(writer->lock, writer->file.path) || put_back(writer, error));
}

/* The pages of the transaction that failed have usually left room in the WAL for these few. */
bool log_writer_abandon(struct log_writer *writer, const char *reason, GError **error)
{
    struct database *database = &writer->database;
    sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    stop_syncing(writer);
    if (writer->spool)
        spool_roll_back(writer->spool);
    check_file(writer);
    if (writer->totals.lost)
        return database->failure ? database_check(database, error) : fail(error, "%s", reason);
    g_clear_error(&database->failure);
    database_run(database, "UPDATE run SET ending = ?", run_ending_name(ENDING_FAILED));
    g_autofree char *message = g_strconcat("later ops could not be written to ", reason, NULL);
    log_writer_add_loss(writer, &(struct loss){LOSS_OPS, message, 0, NO_OP});
    sync_file(writer, writer->file.wal, NULL);
    return writer->file.is_closed || log_writer_is_in_place(writer) || put_back(writer, error);
}

void log_writer_free(struct log_writer *writer)
{
    stop_syncing(writer);
    g_clear_pointer(&writer->page_cache, page_cache_free);
    g_clear_pointer(&writer->budget, budget_free);
    g_clear_pointer(&writer->spool, spool_free);
    database_close(&writer->database);
    log_writer_release_file(writer);
    fd_clear(&writer->lock);
    log_writer_free_rows(writer);
    g_free(writer);
}

struct log_totals log_writer_totals(const struct log_writer *writer)
{
    struct log_totals totals = writer->totals;
    if (writer->budget) {
        totals.value_bytes = writer->tiny_bytes + budget_kept_bytes(writer->budget);
        totals.over_budget = budget_is_spent(writer->budget);
    }
    return totals;
}

struct log_reader *log_writer_read(const struct log_writer *writer)
{
    return log_writer_is_in_place(writer) ? log_reader_open_beside(writer->database.path) : NULL;
}

struct log_index *log_writer_open_index(const struct log_writer *writer)
{
    return log_index_open_beside(writer->database.path, log_writer_is_in_place(writer),
                                 writer->options.started_ns);
}
