/* Opening a log for reading, and what it says of the run as a whole. */
#include "store/read/reader_internal.h"

#include "base/fd.h"
#include "store/read/old_formats.h"
#include "store/read/validate.h"

/* Of SQLite's machine, which counts them for each statement over all its runs. */
enum { WATCH_INSTRUCTIONS = 10000 };

static void load_run(struct log_reader *reader)
{
    struct database *database = &reader->database;
    struct run *run = &reader->run;
    sqlite3_stmt *row = database_query(database, "SELECT started_ns, ending, exit_status FROM run");
    if (!database_row(database, row)) {
        database_damaged(database, "the run");
        return;
    }
    run->started_ns = sqlite3_column_int64(row, 0);
    run->exit_status = (int)database_integer_or(row, 2, NO_EXIT_STATUS);
    for (enum ending ending = ENDING_NONE; ending < ENDINGS; ending++)
        if (g_strcmp0(run_ending_name(ending), database_interned_or_null(row, 1)) == 0)
            run->ending = ending;

    row = database_query(database,
                         "SELECT id, pid, host, command, release, jdk, application, executor FROM "
                         "process ORDER BY id");
    while (database_row(database, row)) {
        struct process process = {
            .id = sqlite3_column_int64(row, 0),
            .pid = sqlite3_column_int64(row, 1),
            .host = database_interned(row, 2),
            .command = database_interned(row, 3),
            .release = database_interned(row, 4),
            .jdk = database_interned_or_null(row, 5),
            .application = database_interned_or_null(row, 6),
            .executor = database_interned_or_null(row, 7),
        };
        g_ptr_array_add(run->processes, g_memdup2(&process, sizeof process));
    }
    row = database_query(database, "SELECT process, name, value FROM environment");
    while (database_row(database, row)) {
        struct setting setting = {database_integer_or(row, 0, WHOLE_RUN), database_interned(row, 1),
                                  database_interned(row, 2)};
        g_array_append_val(run->environment, setting);
    }
    row = database_query(database, "SELECT kind, message, count, op FROM loss");
    while (database_row(database, row)) {
        struct loss loss = {database_interned(row, 0), database_interned(row, 1),
                            sqlite3_column_int64(row, 2), database_integer_or(row, 3, NO_OP)};
        g_array_append_val(run->losses, loss);
    }
    const struct loss unspooled = {LOSS_ARRAYS, "the values in its -spool file, which is missing",
                                   0, NO_OP};
    if (reader->values.has_spooled_blocks && reader->values.spool < 0)
        g_array_append_val(run->losses, unspooled);
}

static void load_kept(struct log_reader *reader)
{
    int64_t last = log_reader_last_op(reader);
    sqlite3_stmt *row =
        database_query(&reader->database, "SELECT reason, first_op, last_op FROM kept ORDER BY 2");
    while (database_row(&reader->database, row)) {
        struct kept_ops kept = {KEPT_START, sqlite3_column_int64(row, 1),
                                MIN(last, database_integer_or(row, 2, last))};
        while (kept.reason < KEPT_END &&
               !g_str_equal(kept_reason_name(kept.reason), database_text(row, 0)))
            kept.reason++;
        if (kept.first_op <= kept.last_op)
            g_array_append_val(reader->run.kept, kept);
    }
}

/* Takes over a database in which a transaction has begun, and its spool. */
static struct log_reader *reader_of(const struct database *opened, int spool, bool locked,
                                    GError **error)
{
    g_autoptr(LogReader) reader = g_new0(struct log_reader, 1);
    reader->database = *opened;
    reader->values.spool = spool;
    log_reader_prepare_shared(reader);
    reader->source_overrides = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (enum side side = INPUTS; side < SIDES; side++)
        reader->arrays[side] = g_array_new(FALSE, FALSE, sizeof(struct array));
    reader->run.processes = g_ptr_array_new_with_free_func(g_free);
    reader->run.environment = g_array_new(FALSE, FALSE, sizeof(struct setting));
    reader->run.losses = g_array_new(FALSE, FALSE, sizeof(struct loss));
    reader->run.kept = g_array_new(FALSE, FALSE, sizeof(struct kept_ops));

    struct database *database = &reader->database;
    if (!validate_log(database, error))
        return NULL;
    reader->is_old_format = old_format_present(database);
    values_reader_start(&reader->values, database);
    load_run(reader);
    load_kept(reader);
    reader->run.is_live = locked && reader->run.ending == ENDING_NONE;
    scan_prepare(reader);
    rows_prepare(&reader->ops, &reader->database, "take_op");
    rows_prepare(&reader->operands, &reader->database, "take_operand");
    return database_check(database, error) ? g_steal_pointer(&reader) : NULL;
}

struct log_reader *log_reader_open_file(const char *path, GError **error)
{
    struct database database = {0};
    int spool = values_open_spool(path);
    database_open_to_read(&database, path);
    return reader_of(&database, spool, database.file->is_being_written, error);
}

struct log_reader *log_reader_open_log_set(struct log_set *log_set, GError **error)
{
    struct log_reader *reader = log_reader_open_file(log_set->merged ?: log_set->logs[0], error);
    if (reader) {
        reader->run.is_live |=
            log_set->merged && log_set->is_live && reader->run.ending == ENDING_NONE;
        reader->log_set = log_set_ref(log_set);
        g_free(reader->database.path);
        reader->database.path = g_strdup(log_set->folder);
    }
    return reader;
}

struct log_set *log_reader_log_set(const struct log_reader *reader)
{
    return reader->log_set;
}

/* Outside WAL mode, the first reader's lock keeps the file from changing. */
struct log_reader *log_reader_open_again(const struct log_reader *reader)
{
    const struct read_file *file = reader->database.file;
    if (!file || file->is_in_wal_mode)
        return NULL;
    g_autoptr(LogReader) other = reader->log_set
                                     ? log_reader_open_log_set(reader->log_set, NULL)
                                     : log_reader_open_file(reader->database.path, NULL);
    return other && fd_is_at(file->fd, sqlite3_db_filename(other->database.handle, "main"))
               ? g_steal_pointer(&other)
               : NULL;
}

struct log_reader *log_reader_open_beside(const char *path)
{
    struct database database = {0};
    int spool = values_open_spool(path);
    database_open(&database, path, SQLITE_OPEN_READONLY);
    database_script(&database, "BEGIN");
    return reader_of(&database, spool, true, NULL);
}

void log_reader_free(struct log_reader *reader)
{
    values_reader_close(&reader->values);
    database_close(&reader->database);
    g_clear_pointer(&reader->parts, g_hash_table_unref);
    g_clear_pointer(&reader->log_set, log_set_unref);
    for (enum table table = 0; table < TABLES; table++)
        g_hash_table_unref(reader->loaded[table]);
    g_clear_pointer(&reader->source_files, g_hash_table_unref);
    g_clear_pointer(&reader->snapshots, g_hash_table_unref);
    g_clear_pointer(&reader->functions, g_hash_table_unref);
    g_hash_table_unref(reader->source_overrides);
    g_array_unref(reader->arrays[INPUTS]);
    g_array_unref(reader->arrays[OUTPUTS]);
    g_free(reader->error);
    g_ptr_array_unref(reader->run.processes);
    g_array_unref(reader->run.environment);
    g_array_unref(reader->run.losses);
    g_array_unref(reader->run.kept);
    g_free(reader);
}

bool log_reader_check(const struct log_reader *reader, GError **error)
{
    return database_check(&reader->database, error);
}

static int should_stop(void *data)
{
    struct log_reader *reader = data;
    return !reader->goes_on(reader->watcher);
}

void log_reader_watch(struct log_reader *reader, bool (*goes_on)(void *data), void *data)
{
    reader->goes_on = goes_on;
    reader->watcher = data;
    sqlite3_progress_handler(reader->database.handle, WATCH_INSTRUCTIONS, should_stop, reader);
}

const char *log_reader_path(const struct log_reader *reader)
{
    return reader->database.path;
}

const struct run *log_reader_run(const struct log_reader *reader)
{
    return &reader->run;
}

struct log_reader *log_reader_open_member(const struct log_set *log_set, size_t index,
                                          GError **error)
{
    g_autoptr(LogReader) reader = log_reader_open_file(log_set->logs[index], error);
    if (!reader || log_reader_run(reader)->started_ns == log_set->started_ns[index])
        return g_steal_pointer(&reader);
    error_set(error, "%s has just been replaced by a new recording; try again",
              log_set->logs[index]);
    return NULL;
}
