/* Creating a log, committing to it and closing it. */
#include "store/writing.h"

#include "base/fd.h"
#include "store/log_file.h"

enum {
    /* A log without values has small pages, or its empty tables would be most of a short one. */
    SMALL_PAGE_BYTES = 4096,
    /* Values are written twice, first to the WAL. This much of it stays in the CPU's cache. */
    WAL_BYTES = 8 << 20,
};

const char log_schema[] =
#include "store/schema.sql.inc"
    ;

/* All that a log with no ops can hold, but for its sources. */
static const char forget_run[] =
    "DELETE FROM run; DELETE FROM process; DELETE FROM thread; DELETE FROM environment;"
    "DELETE FROM loss; DELETE FROM frame; DELETE FROM stack; DELETE FROM stack_frame;"
    "DELETE FROM skipped_prefix; DELETE FROM layout; DELETE FROM content; DELETE FROM chunk;"
    "DELETE FROM op_name; DELETE FROM argument; DELETE FROM operand; DELETE FROM frame_source;"
    "DELETE FROM snapshot; DELETE FROM snapshot_frame; DELETE FROM function; DELETE FROM call";

static void write_header(struct log_writer *writer, bool reused)
{
    struct database *database = &writer->database;
    /* Nothing is synced: the log survives a killed recorder, though not a power cut. */
    int page_bytes = writer->options.keep_values ? VALUES_PAGE_BYTES : SMALL_PAGE_BYTES;
    g_autofree char *pragmas = g_strdup_printf(
        "PRAGMA page_size = %d; PRAGMA wal_autocheckpoint = %d;"
        "PRAGMA journal_size_limit = %d;"
        "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
        "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d",
        page_bytes, WAL_BYTES / page_bytes, 4 * WAL_BYTES, LOG_APPLICATION_ID, LOG_FORMAT);
    database_script(database, pragmas);
    database_script(database, reused ? forget_run : log_schema);
    database_run(database, "INSERT INTO run (started_ns) VALUES (?)", "i",
                 writer->options.started_ns);
    for (const char *const *prefix = writer->options.skipped_prefixes; prefix && *prefix; prefix++)
        database_run(database, "INSERT OR IGNORE INTO skipped_prefix VALUES (?)", "t", *prefix);
    database_script(database, "COMMIT; PRAGMA journal_mode = WAL; BEGIN");
}

struct log_writer *log_writer_create(const char *path, const struct log_options *options,
                                     GError **error)
{
    int lock = log_file_reuse(path);
    bool reused = lock >= 0;
    if (!reused && (lock = log_file_create(path, error)) < 0)
        return NULL;
    struct log_writer *writer = g_new(struct log_writer, 1);
    *writer = (struct log_writer){
        .lock = lock,
        .sweeper = options->uncached ? sweeper_new(lock) : NULL,
        .options = *options,
    };
    log_writer_prepare_rows(writer);
    database_open(&writer->database, path, SQLITE_OPEN_READWRITE);
    write_header(writer, reused);
    if (!database_check(&writer->database, error))
        g_clear_pointer(&writer, log_writer_free);
    return writer;
}

bool log_writer_commit(struct log_writer *writer, GError **error)
{
    log_writer_flush_rows(writer);
    writer->committed_bytes = writer->totals.value_bytes;
    database_script(&writer->database, "COMMIT; BEGIN");
    return database_check(&writer->database, error);
}

bool log_writer_is_full(const struct log_writer *writer)
{
    return writer->totals.value_bytes - writer->committed_bytes >= WAL_BYTES;
}

bool log_writer_finish(struct log_writer *writer, enum ending ending, int exit_status,
                       GError **error)
{
    struct database *database = &writer->database;
    log_writer_flush_rows(writer);
    database_run(database, "UPDATE run SET ending = ?, exit_status = ?", "tn",
                 run_ending_name(ending), (int64_t)exit_status);
    database_script(database, "COMMIT");
    if (!database_check(database, error))
        return false;
    /* The log is whole now. Leaving WAL mode locks readers out, so it is left nothing to copy. */
    int merged = sqlite3_exec(database->handle,
                              "PRAGMA wal_checkpoint(PASSIVE); PRAGMA journal_mode = DELETE", NULL,
                              NULL, NULL);
    writer->totals.out_of_room = merged == SQLITE_FULL || merged == SQLITE_IOERR;
    writer->totals.still_read = merged != SQLITE_OK && !writer->totals.out_of_room;
    return true;
}

/* The pages of the transaction that failed have usually left room in the WAL for these few. */
void log_writer_abandon(struct log_writer *writer, const char *reason)
{
    struct database *database = &writer->database;
    sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    g_clear_error(&database->failure);
    database_run(database, "UPDATE run SET ending = ?", "t", run_ending_name(ENDING_FAILED));
    g_autofree char *message = g_strconcat("later ops could not be written to ", reason, NULL);
    log_writer_add_loss(writer, &(struct loss){LOSS_OPS, message, 0, NO_OP});
}

void log_writer_free(struct log_writer *writer)
{
    g_clear_pointer(&writer->sweeper, sweeper_free);
    database_close(&writer->database);
    fd_clear(&writer->lock);
    log_writer_free_rows(writer);
    g_free(writer);
}

struct log_totals log_writer_totals(const struct log_writer *writer)
{
    return writer->totals;
}
