/* The rows that many of the reader's ops share. */
#include "store/read/reader_internal.h"

/* Argument lists can be as many as ops, so only this many stay loaded. */
enum { LOADED_ARGUMENT_LISTS = 4096 };

static gpointer load_thread(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT process, tid, name FROM thread WHERE id = ?", id);
    if (!database_row(database, row))
        return NULL;
    for (guint i = 0; i < reader->run.processes->len; i++) {
        const struct process *process = reader->run.processes->pdata[i];
        struct thread thread = {id, process, sqlite3_column_int64(row, 1),
                                database_interned(row, 2)};
        if (process->id == sqlite3_column_int64(row, 0))
            return g_memdup2(&thread, sizeof thread);
    }
    return NULL;
}

static gpointer load_name(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT name, entry FROM op_name WHERE id = ?", id);
    if (!database_row(database, row))
        return NULL;
    struct op_name name = {database_interned(row, 0), database_interned(row, 1)};
    return g_memdup2(&name, sizeof name);
}

static gpointer load_stack(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT cut, site, caller FROM stack WHERE id = ?", id);
    if (!database_row(database, row))
        return NULL;
    struct stack *stack = stack_new();
    stack->id = id;
    stack->cut = database_interned_or_null(row, 0);
    stack->site = (int)database_integer_or(row, 1, NO_FRAME);
    stack->caller = (int)database_integer_or(row, 2, NO_FRAME);
    row = database_query(database,
                         "SELECT depth, class, method, file, line, library FROM stack_frame"
                         " JOIN frame ON frame.id = frame WHERE stack = ? ORDER BY depth",
                         id);
    while (database_row(database, row)) {
        if (sqlite3_column_int64(row, 0) < 0) {
            struct native_frame frame = {database_interned(row, 2), database_interned(row, 5)};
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
    sqlite3_stmt *row = database_query(database, "SELECT value FROM json_each(?)", json);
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
        database, "SELECT dtype, shape, strides, ordering, length FROM layout WHERE id = ?", id);
    if (!database_row(database, row))
        return NULL;
    struct layout layout = {.id = id,
                            .dtype = dtype_named(database_interned(row, 0)),
                            .order = database_interned(row, 3)[0] == 'f' ? 'f' : 'c',
                            .length = sqlite3_column_int64(row, 4)};
    layout.rank = load_dimensions(database, database_interned(row, 1), layout.shape);
    if (!layout.dtype || layout.rank < 0 ||
        load_dimensions(database, database_interned(row, 2), layout.strides) != layout.rank)
        return NULL;
    return layout_is_sound(&layout) ? g_memdup2(&layout, sizeof layout) : NULL;
}

static gpointer load_scope(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(
        database,
        "SELECT layer, layer_index, layer_type, phase, variable, graph_op FROM scope WHERE id = ?",
        id);
    if (!database_row(database, row))
        return NULL;
    const char *phase = database_interned_or_null(row, 3);
    struct scope scope = {.id = id,
                          .layer = database_interned_or_null(row, 0),
                          .layer_index = database_integer_or(row, 1, NO_LAYER),
                          .layer_type = database_interned_or_null(row, 2),
                          .phase = phase_named(phase),
                          .variable = database_interned_or_null(row, 4),
                          .graph_op = database_interned_or_null(row, 5)};
    bool is_sound = scope.layer_index >= NO_LAYER && (!phase || scope.phase != PHASE_UNKNOWN);
    return is_sound ? g_memdup2(&scope, sizeof scope) : NULL;
}

static gpointer load_test(struct log_reader *reader, int64_t id)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT name, repetition FROM test WHERE id = ?", id);
    if (!database_row(database, row))
        return NULL;
    struct test test = {id, database_interned(row, 0), sqlite3_column_int64(row, 1)};
    return test.repetition >= 0 ? g_memdup2(&test, sizeof test) : NULL;
}

static gpointer load_argument_list(struct log_reader *reader, int64_t id)
{
    if (g_hash_table_size(reader->loaded[ARGUMENT_LISTS]) >= LOADED_ARGUMENT_LISTS) {
        g_hash_table_remove_all(reader->loaded[ARGUMENT_LISTS]);
        memset(reader->recent[ARGUMENT_LISTS], 0, sizeof reader->recent[ARGUMENT_LISTS]);
    }
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(
        database, "SELECT name, dtype, data FROM argument WHERE list = ? ORDER BY position", id);
    g_autoptr(GArray) list = arguments_new();
    while (database_row(database, row)) {
        struct elements elements = {.dtype = dtype_named(database_interned(row, 1)),
                                    .data = sqlite3_column_blob(row, 2)};
        elements.bytes = sqlite3_column_bytes(row, 2);
        if (!elements.dtype || !elements.dtype->size || elements.bytes % elements.dtype->size)
            return NULL;
        arguments_add(list, database_interned(row, 0), &elements);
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
    [SCOPES] = {"a scope", load_scope, g_free},
    [TESTS] = {"a test", load_test, g_free},
    [ARGUMENT_LISTS] = {"an argument list", load_argument_list, (GDestroyNotify)g_array_unref},
};

void log_reader_prepare_shared(struct log_reader *reader)
{
    for (enum table table = 0; table < TABLES; table++)
        reader->loaded[table] = g_hash_table_new_full(NULL, NULL, NULL, tables[table].free);
}

static gpointer find_or_load(struct log_reader *reader, enum table table, int64_t id)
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

gpointer log_reader_referent(struct log_reader *reader, enum table table, int64_t id)
{
    struct recent *recent = &reader->recent[table][(uint64_t)id % RECENT_ROWS];
    if (!recent->row || recent->id != id)
        *recent = (struct recent){id, find_or_load(reader, table, id)};
    return recent->row;
}
