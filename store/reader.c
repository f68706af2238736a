#include "store/reading.h"

#include "base/fd.h"
#include "store/log_file.h"
#include "store/vetting.h"
#include "store/writing.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* Argument lists can be as many as ops, so only this many stay loaded. */
enum { LOADED_ARGUMENT_LISTS = 4096 };
/* Of SQLite's machine, which counts them for each statement over all its runs. */
enum { WATCH_INSTRUCTIONS = 10000 };

static int64_t integer_or(sqlite3_stmt *row, int column, int64_t otherwise)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? otherwise
                                                           : sqlite3_column_int64(row, column);
}

static const char *optional_text(sqlite3_stmt *row, int column)
{
    return g_intern_string((const char *)sqlite3_column_text(row, column));
}

static const char *text(sqlite3_stmt *row, int column)
{
    return optional_text(row, column) ?: g_intern_string("");
}

static gpointer load_thread(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT process, tid, name FROM thread WHERE id = ?", "i", id);
    if (!database_row(database, row))
        return NULL;
    for (guint i = 0; i < reader->run.processes->len; i++) {
        const struct process *process = reader->run.processes->pdata[i];
        struct thread thread = {id, process, sqlite3_column_int64(row, 1), text(row, 2)};
        if (process->id == sqlite3_column_int64(row, 0))
            return g_memdup2(&thread, sizeof thread);
    }
    return NULL;
}

static gpointer load_name(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT name, entry FROM op_name WHERE id = ?", "i", id);
    if (!database_row(database, row))
        return NULL;
    struct op_name name = {text(row, 0), text(row, 1)};
    return g_memdup2(&name, sizeof name);
}

static gpointer load_stack(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT cut, site, caller FROM stack WHERE id = ?", "i", id);
    if (!database_row(database, row))
        return NULL;
    struct stack *stack = stack_new();
    stack->id = id;
    stack->cut = optional_text(row, 0);
    stack->site = (int)integer_or(row, 1, NO_FRAME);
    stack->caller = (int)integer_or(row, 2, NO_FRAME);
    row = database_query(database,
                         "SELECT depth, class, method, file, line, library FROM stack_frame"
                         " JOIN frame ON frame.id = frame WHERE stack = ? ORDER BY depth",
                         "i", id);
    while (database_row(database, row)) {
        if (sqlite3_column_int64(row, 0) < 0) {
            struct native_frame frame = {text(row, 2), text(row, 5)};
            g_array_append_val(stack->native, frame);
        } else {
            struct frame frame = database_frame(row, 1);
            g_array_append_val(stack->frames, frame);
        }
    }
    return stack;
}

/* Returns the rank, or -1. */
static int load_dimensions(struct database *database, const char *json, int64_t *numbers)
{
    sqlite3_stmt *row = database_query(database, "SELECT value FROM json_each(?)", "t", json);
    int rank = 0;
    while (database_row(database, row)) {
        if (rank == LAYOUT_MAX_RANK)
            return -1;
        numbers[rank++] = sqlite3_column_int64(row, 0);
    }
    return rank;
}

static gpointer load_layout(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(
        database, "SELECT dtype, shape, strides, ordering, length FROM layout WHERE id = ?", "i",
        id);
    if (!database_row(database, row))
        return NULL;
    struct layout layout = {.id = id,
                            .dtype = dtype_named(text(row, 0)),
                            .order = text(row, 3)[0] == 'f' ? 'f' : 'c',
                            .length = sqlite3_column_int64(row, 4)};
    layout.rank = load_dimensions(database, text(row, 1), layout.shape);
    if (!layout.dtype || layout.rank < 0 ||
        load_dimensions(database, text(row, 2), layout.strides) != layout.rank)
        return NULL;
    return layout_is_sound(&layout) ? g_memdup2(&layout, sizeof layout) : NULL;
}

static gpointer load_argument_list(struct log_reader *reader, int64_t id)
{
    if (g_hash_table_size(reader->loaded[ARGUMENT_LISTS]) >= LOADED_ARGUMENT_LISTS)
        g_hash_table_remove_all(reader->loaded[ARGUMENT_LISTS]);
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(
        database, "SELECT name, dtype, data FROM argument WHERE list = ? ORDER BY position", "i",
        id);
    g_autoptr(GArray) list = arguments_new();
    while (database_row(database, row)) {
        struct elements elements = {.dtype = dtype_named(text(row, 1)),
                                    .data = sqlite3_column_blob(row, 2)};
        elements.bytes = sqlite3_column_bytes(row, 2);
        if (!elements.dtype || !elements.dtype->size || elements.bytes % elements.dtype->size)
            return NULL;
        arguments_add(list, text(row, 0), &elements);
    }
    return list->len ? g_steal_pointer(&list) : NULL;
}

static const struct {
    const char *what;
    gpointer (*load)(struct log_reader *reader, int64_t id);
    GDestroyNotify free;
} tables[TABLES] = {
    [THREADS] = {"a thread", load_thread, g_free},
    [NAMES] = {"an op's name", load_name, g_free},
    [STACKS] = {"a stack", load_stack, (GDestroyNotify)stack_free},
    [LAYOUTS] = {"an array's layout", load_layout, g_free},
    [ARGUMENT_LISTS] = {"an argument list", load_argument_list, (GDestroyNotify)g_array_unref},
};

gpointer log_reader_referent(struct log_reader *reader, enum table table, int64_t id)
{
    gpointer found = g_hash_table_lookup(reader->loaded[table], GSIZE_TO_POINTER(id));
    if (found)
        return found;
    found = tables[table].load(reader, id);
    if (found)
        g_hash_table_insert(reader->loaded[table], GSIZE_TO_POINTER(id), found);
    else
        database_damaged(&reader->database, tables[table].what);
    return found;
}

static gpointer referent(struct log_reader *reader, enum table table, sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL
               ? NULL
               : log_reader_referent(reader, table, sqlite3_column_int64(row, column));
}

static void load_run(struct log_reader *reader)
{
    struct database *database = &reader->database;
    struct run *run = &reader->run;
    sqlite3_stmt *row =
        database_query(database, "SELECT started_ns, ending, exit_status FROM run", "");
    if (!database_row(database, row)) {
        database_damaged(database, "the run");
        return;
    }
    run->started_ns = sqlite3_column_int64(row, 0);
    run->exit_status = (int)integer_or(row, 2, NO_EXIT_STATUS);
    for (enum ending ending = ENDING_NONE; ending < ENDINGS; ending++)
        if (g_strcmp0(run_ending_name(ending), optional_text(row, 1)) == 0)
            run->ending = ending;

    row = database_query(database,
                         "SELECT id, pid, host, command, release, jdk, application, executor FROM "
                         "process ORDER BY id",
                         "");
    while (database_row(database, row)) {
        struct process process = {
            .id = sqlite3_column_int64(row, 0),
            .pid = sqlite3_column_int64(row, 1),
            .host = text(row, 2),
            .command = text(row, 3),
            .release = text(row, 4),
            .jdk = optional_text(row, 5),
            .application = optional_text(row, 6),
            .executor = optional_text(row, 7),
        };
        g_ptr_array_add(run->processes, g_memdup2(&process, sizeof process));
    }
    row = database_query(database, "SELECT process, name, value FROM environment", "");
    while (database_row(database, row)) {
        struct setting setting = {integer_or(row, 0, WHOLE_RUN), text(row, 1), text(row, 2)};
        g_array_append_val(run->environment, setting);
    }
    row = database_query(database, "SELECT kind, message, count, op FROM loss", "");
    while (database_row(database, row)) {
        struct loss loss = {text(row, 0), text(row, 1), sqlite3_column_int64(row, 2),
                            integer_or(row, 3, NO_OP)};
        g_array_append_val(run->losses, loss);
    }
}

static bool check_file(const char *path, bool *locked, GError **error)
{
    struct stat status;
    auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail_errno(error, "cannot read the log %s", path);
    *locked = log_file_is_locked(fd);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s is not an oplog log, nor even a file; record one with oplog-bpf",
                    path);
    return log_file_check_parts(path, error);
}

bool log_is_at(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !log_file_check_parts(path, NULL))
        return false;
    struct database database = {0};
    database_open(&database, path, SQLITE_OPEN_READONLY);
    sqlite3_stmt *row = database_query(&database, "PRAGMA application_id", "");
    bool is_log = database_row(&database, row) && sqlite3_column_int(row, 0) == LOG_APPLICATION_ID;
    database_close(&database);
    return is_log;
}

static struct log_reader *open_database(const char *path, bool locked, GError **error)
{
    g_autoptr(LogReader) reader = g_new0(struct log_reader, 1);
    for (enum table table = 0; table < TABLES; table++)
        reader->loaded[table] = g_hash_table_new_full(NULL, NULL, NULL, tables[table].free);
    reader->lent_sources = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    reader->run.processes = g_ptr_array_new_with_free_func(g_free);
    reader->run.environment = g_array_new(FALSE, FALSE, sizeof(struct setting));
    reader->run.losses = g_array_new(FALSE, FALSE, sizeof(struct loss));

    struct database *database = &reader->database;
    database_open(database, path, SQLITE_OPEN_READONLY);
    database_script(database, "PRAGMA cell_size_check = ON; BEGIN");
    if (!vet_log(database, error))
        return NULL;
    load_run(reader);
    reader->run.is_live = locked && reader->run.ending == ENDING_NONE;
    survey_prepare(reader);
    return database_check(database, error) ? g_steal_pointer(&reader) : NULL;
}

struct log_reader *log_reader_open_job(struct job *job, GError **error)
{
    struct log_reader *reader = open_database(job->merged ?: job->logs[0], job->is_live, error);
    if (reader)
        reader->job = job_ref(job);
    if (reader) {
        g_free(reader->database.path);
        reader->database.path = g_strdup(job->folder);
    }
    return reader;
}

struct job *log_reader_job(const struct log_reader *reader)
{
    return reader->job;
}

struct log_reader *log_reader_open(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        struct job *job = job_open(path, error);
        struct log_reader *reader = job ? log_reader_open_job(job, error) : NULL;
        g_clear_pointer(&job, job_unref);
        return reader;
    }
    bool locked;
    return check_file(path, &locked, error) ? open_database(path, locked, error) : NULL;
}

/* Closing a descriptor of the file, as its check does, would drop the first reader's locks. */
struct log_reader *log_reader_open_again(const struct log_reader *reader)
{
    return reader->job ? log_reader_open_job(reader->job, NULL)
                       : open_database(reader->database.path, reader->run.is_live, NULL);
}

struct log_reader *log_writer_read(const struct log_writer *writer)
{
    return open_database(writer->database.path, true, NULL);
}

void log_reader_free(struct log_reader *reader)
{
    values_reader_close(&reader->values);
    database_close(&reader->database);
    g_clear_pointer(&reader->parts, g_hash_table_unref);
    g_clear_pointer(&reader->job, job_unref);
    for (enum table table = 0; table < TABLES; table++)
        g_hash_table_unref(reader->loaded[table]);
    g_clear_pointer(&reader->source_files, g_hash_table_unref);
    g_clear_pointer(&reader->snapshots, g_hash_table_unref);
    g_clear_pointer(&reader->functions, g_hash_table_unref);
    g_hash_table_unref(reader->lent_sources);
    g_ptr_array_unref(reader->run.processes);
    g_array_unref(reader->run.environment);
    g_array_unref(reader->run.losses);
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

static void advance(struct log_reader *reader, sqlite3_stmt **statement)
{
    if (*statement && !database_row(&reader->database, *statement))
        *statement = NULL;
}

void log_reader_scan(struct log_reader *reader, int64_t first, int64_t last)
{
    reader->ops = database_query(
        &reader->database,
        "SELECT id, thread, name, status, partial, start_ns, duration_ns, cpu_ns, stack, arguments,"
        " rng_root, rng_node, error, wait_ns FROM op WHERE id BETWEEN ? AND ? ORDER BY id",
        "ii", first, last);
    reader->operands = database_query(
        &reader->database,
        "SELECT op, output, layout, content, missing, buffer, buffer_bytes, start FROM operand"
        " WHERE op BETWEEN ? AND ? ORDER BY op, output, position",
        "ii", first, last);
    advance(reader, &reader->operands);
}

static void read_operands(struct log_reader *reader, struct op *op)
{
    for (sqlite3_stmt *row; (row = reader->operands) && sqlite3_column_int64(row, 0) <= op->id;
         advance(reader, &reader->operands)) {
        struct array array = {
            .layout = referent(reader, LAYOUTS, row, 2),
            .content = sqlite3_column_int64(row, 3),
            .missing = sqlite3_column_int(row, 4),
            .buffer = sqlite3_column_int64(row, 5),
            .buffer_bytes = sqlite3_column_int64(row, 6),
            .start = sqlite3_column_int64(row, 7),
        };
        if (sqlite3_column_int64(row, 0) != op->id || array.missing >= MISSING_KINDS ||
            (array.missing ? array.content != 0 : !array.content || !array.layout))
            database_damaged(&reader->database, "an operand");
        op_add_array(op, sqlite3_column_int(row, 1) ? OUTPUTS : INPUTS, &array);
    }
}

struct op *log_reader_next(struct log_reader *reader)
{
    advance(reader, &reader->ops);
    sqlite3_stmt *row = reader->ops;
    if (!row)
        return NULL;
    const struct op_name *name = referent(reader, NAMES, row, 2);
    GArray *arguments = referent(reader, ARGUMENT_LISTS, row, 9);
    g_autoptr(Op) op = op_new();
    *op = (struct op){
        .id = sqlite3_column_int64(row, 0),
        .thread = referent(reader, THREADS, row, 1),
        .name = name ? name->name : NULL,
        .entry = name ? name->entry : NULL,
        .status = sqlite3_column_int(row, 3),
        .partial = sqlite3_column_int(row, 4),
        .start_ns = sqlite3_column_int64(row, 5),
        .duration_ns = integer_or(row, 6, NO_TIME),
        .cpu_ns = integer_or(row, 7, NO_TIME),
        .wait_ns = integer_or(row, 13, NO_TIME),
        .stack = referent(reader, STACKS, row, 8),
        .arguments = arguments ? g_array_ref(arguments) : NULL,
        .has_rng = sqlite3_column_type(row, 10) != SQLITE_NULL,
        .rng = {sqlite3_column_int64(row, 10), sqlite3_column_int64(row, 11)},
        .error = g_strdup((const char *)sqlite3_column_text(row, 12)),
    };
    if (!name || !op->thread || op->status >= OP_STATUSES)
        database_damaged(&reader->database, "an op");
    read_operands(reader, op);
    return reader->database.failure ? NULL : g_steal_pointer(&op);
}

struct op *log_reader_op(struct log_reader *reader, int64_t id)
{
    log_reader_scan(reader, id, id);
    return log_reader_next(reader);
}

int64_t log_reader_last_op(struct log_reader *reader)
{
    sqlite3_stmt *row = database_query(&reader->database, "SELECT max(id) FROM op", "");
    return database_row(&reader->database, row) ? integer_or(row, 0, NO_OP) : NO_OP;
}
