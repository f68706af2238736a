#include "store/sources/index_internal.h"

#include "base/fd.h"
#include "store/log_file.h"
#include "store/read/reader.h"

/* A reader vouches for the file before anything is opened that could change it. */
static bool check_log(struct log_index *index, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(
            error, "%s is not an oplog log, but a folder; sources go into one log at a time", path);
    g_autoptr(LogReader) reader = log_reader_open_file(path, error);
    if (reader)
        index->started_ns = log_reader_run(reader)->started_ns;
    return reader;
}

static bool check_tables(struct database *database, GError **error)
{
    sqlite3_stmt *row =
        database_query(database, "SELECT 1 FROM sqlite_schema WHERE name = 'source_root'");
    bool found = database_row(database, row);
    sqlite3_reset(row);
    return database_check(database, error) &&
           (found ||
            fail(error, "%s has no tables for a source index; record it again", database->path));
}

struct log_index *log_index_open(const char *path, enum index_mode mode, GError **error)
{
    g_autoptr(LogIndex) index = g_new0(struct log_index, 1);
    index->lock = -1;
    bool writes = mode == INDEX_WRITE;
    if (!check_log(index, path, error) ||
        (writes && (index->lock = log_file_lock(path, error)) < 0))
        return NULL;
    struct database *database = &index->database;
    if (writes)
        database_open(database, path, SQLITE_OPEN_READWRITE);
    else
        database_open_to_read(database, path);
    database_script(database, "PRAGMA cell_size_check = ON");
    if (!check_tables(database, error))
        return NULL;
    if (writes) {
        database_script(database, "PRAGMA synchronous = FULL");
        database_enter_wal(database);
        database_script(database, "BEGIN IMMEDIATE");
    }
    return database_check(database, error) ? g_steal_pointer(&index) : NULL;
}

struct log_index *log_index_open_beside(const char *path, bool is_in_place, int64_t started_ns)
{
    struct log_index *index = g_new0(struct log_index, 1);
    index->lock = -1;
    index->started_ns = started_ns;
    if (is_in_place)
        database_open(&index->database, path, SQLITE_OPEN_READWRITE);
    else
        error_set(&index->database.failure, "%s is gone", path);
    database_script(&index->database,
                    "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; BEGIN IMMEDIATE");
    return index;
}

bool log_index_finish(struct log_index *index, GError **error)
{
    database_script(&index->database, "COMMIT");
    return database_check(&index->database, error);
}

void log_index_free(struct log_index *index)
{
    sqlite3 *handle = index->database.handle;
    if (handle && index->lock >= 0) {
        g_hash_table_remove_all(index->database.statements);
        sqlite3_exec(handle, "ROLLBACK", NULL, NULL, NULL);
        database_leave_wal(&index->database);
        log_file_sync(index->lock, index->database.path, NULL);
    }
    database_close(&index->database);
    fd_clear(&index->lock);
    g_free(index);
}

int64_t log_index_started_ns(const struct log_index *index)
{
    return index->started_ns;
}

GArray *log_index_frames(struct log_index *index)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct stored_frame));
    sqlite3_stmt *row = database_query(
        &index->database, "SELECT id, class, method, file, line FROM frame WHERE line > 0");
    while (database_row(&index->database, row)) {
        struct stored_frame frame = {sqlite3_column_int64(row, 0), database_frame(row, 1)};
        g_array_append_val(frames, frame);
    }
    return frames;
}

void log_index_link(struct log_index *index, int64_t frame, int64_t file)
{
    if (file)
        database_run(&index->database, "INSERT OR REPLACE INTO frame_source VALUES (?, ?)", frame,
                     file);
    else
        database_run(&index->database, "DELETE FROM frame_source WHERE frame = ?", frame);
}

GStrv log_index_skipped_prefixes(struct log_index *index)
{
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    sqlite3_stmt *row =
        database_query(&index->database, "SELECT prefix FROM skipped_prefix ORDER BY prefix");
    while (database_row(&index->database, row))
        g_strv_builder_add(prefixes, database_text(row, 0));
    return g_strv_builder_end(prefixes);
}

static struct stack *load_java_frames(struct database *database, int64_t id)
{
    struct stack *stack = stack_new();
    sqlite3_stmt *row =
        database_query(database,
                       "SELECT class, method, file, line FROM stack_frame JOIN frame ON id = frame"
                       " WHERE stack = ? AND depth >= 0 ORDER BY depth",
                       id);
    while (database_row(database, row)) {
        struct frame frame = database_frame(row, 0);
        g_array_append_val(stack->frames, frame);
    }
    return stack;
}

static int64_t choose_again(struct database *database, const char *const *prefixes,
                            frame_chooser *choose)
{
    int64_t moved = 0;
    sqlite3_stmt *row = database_query(
        database,
        "SELECT id, cut, site, caller FROM stack WHERE id IN (SELECT stack FROM stack_frame)");
    while (database_row(database, row)) {
        int64_t id = sqlite3_column_int64(row, 0);
        struct stack *stack = load_java_frames(database, id);
        stack->cut = database_interned_or_null(row, 1);
        stack->site = (int)database_integer_or(row, 2, NO_FRAME);
        stack->caller = (int)database_integer_or(row, 3, NO_FRAME);
        choose(stack, prefixes);
        database_run(database,
                     "UPDATE stack SET site = ?1, caller = ?2"
                     " WHERE id = ?3 AND (site IS NOT ?1 OR caller IS NOT ?2)",
                     sql_count(stack->site), sql_count(stack->caller), id);
        moved += sqlite3_changes(database->handle);
        stack_free(stack);
    }
    return moved;
}

int64_t log_index_skip(struct log_index *index, const char *const *prefixes, frame_chooser *choose)
{
    struct database *database = &index->database;
    database_script(database, "DELETE FROM skipped_prefix");
    for (const char *const *prefix = prefixes; *prefix; prefix++)
        database_run(database, "INSERT OR IGNORE INTO skipped_prefix VALUES (?)", *prefix);
    return choose_again(database, prefixes, choose);
}

int64_t log_index_choose_callers(struct log_index *index, const char *const *packages,
                                 frame_chooser *choose)
{
    return choose_again(&index->database, packages, choose);
}
