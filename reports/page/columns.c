/* Texts and stacks repeat, so each is written once and named by its index. */
#include "reports/page/columns.h"

#include "base/symbol.h"
#include "reports/common/scope_text.h"

enum { NOTHING = -1, CONTEXT_LINES = 3 };

/* The elements of a JSON array, each written when it is first seen. */
struct pool {
    GHashTable *indexes;
    struct json *json;
};

struct pools {
    struct pool strings, stacks;
    struct log_reader *reader; /* of the run whose columns are being written */
};

static bool pool_find(const struct pool *pool, gconstpointer key, int64_t *index)
{
    gpointer value;
    bool found = g_hash_table_lookup_extended(pool->indexes, key, NULL, &value);
    *index = found ? GPOINTER_TO_UINT(value) : g_hash_table_size(pool->indexes);
    return found;
}

static void pool_finish(struct pool *pool, struct json *out, const char *name)
{
    json_begin_array(out, name);
    json_add_members(out, pool->json);
    json_end(out);
    json_free(pool->json);
    g_hash_table_unref(pool->indexes);
}

static int64_t string_index(struct pools *pools, const char *text)
{
    int64_t index = NOTHING;
    if (text && !pool_find(&pools->strings, text, &index)) {
        g_hash_table_insert(pools->strings.indexes, g_strdup(text), GUINT_TO_POINTER(index));
        json_add_text(pools->strings.json, NULL, text);
    }
    return index;
}

/* Frees the text. */
static int64_t string_index_taking(struct pools *pools, char *text)
{
    int64_t index = string_index(pools, text);
    g_free(text);
    return index;
}

static int64_t source_index(struct pools *pools, const struct frame *frame, int64_t line)
{
    return string_index_taking(pools, log_reader_source(pools->reader, frame, line));
}

static void add_frames(struct json *out, struct pools *pools, const struct stack *stack)
{
    json_begin_array(out, "frames");
    for (guint i = 0; i < stack->frames->len; i++)
        json_add_integer(out, NULL, string_index_taking(pools, frame_text(stack_frame(stack, i))));
    json_end(out);
    json_begin_array(out, "sources");
    for (guint i = 0; i < stack->frames->len; i++) {
        const struct frame *frame = stack_frame(stack, i);
        json_add_integer(out, NULL, source_index(pools, frame, frame->line));
    }
    json_end(out);
    json_begin_array(out, "native");
    for (guint i = 0; i < stack->native->len; i++) {
        const struct native_frame *frame = &g_array_index(stack->native, struct native_frame, i);
        g_autofree char *function = symbol_shorten(frame->function);
        char *text = g_strdup_printf("%s (%s)", function, frame->library ?: "unknown");
        json_add_integer(out, NULL, string_index_taking(pools, text));
    }
    json_end(out);
}

/* The user's line, and the source around it. */
static void add_user_line(struct json *out, struct pools *pools, const struct stack *stack)
{
    const struct frame *frame = stack_headline(stack);
    bool numbered = frame && frame->file && frame->line > 0 && frame->line <= INT32_MAX;
    char *location = frame ? frame_location(frame) : NULL;
    json_add_integer(out, "place", string_index_taking(pools, location));
    if (!numbered)
        return;
    json_add_integer(out, "line", frame->line);
    const char *path = log_reader_source_path(pools->reader, frame);
    if (path && log_reader_source_is_partial(pools->reader, path))
        json_add_flag(out, "partial", true);
    json_begin_array(out, "context");
    for (int offset = -CONTEXT_LINES; offset <= CONTEXT_LINES; offset++)
        json_add_integer(out, NULL, source_index(pools, frame, frame->line + offset));
    json_end(out);
}

static int64_t stack_cell(struct pools *pools, const struct op *op)
{
    const struct stack *stack = op->stack;
    int64_t index = NOTHING;
    if (!stack || pool_find(&pools->stacks, stack, &index))
        return index;
    g_hash_table_insert(pools->stacks.indexes, (gpointer)stack, GUINT_TO_POINTER(index));
    struct json *out = pools->stacks.json;
    json_begin_object(out, NULL);
    json_add_integer(out, "site", stack->site);
    json_add_integer(out, "caller", stack->caller);
    json_add_text(out, "cut", stack->cut);
    add_frames(out, pools, stack);
    add_user_line(out, pools, stack);
    json_end(out);
    return index;
}

static int64_t id_cell(G_GNUC_UNUSED struct pools *pools, const struct op *op)
{
    return op->id;
}

static int64_t name_cell(struct pools *pools, const struct op *op)
{
    return string_index(pools, op->name);
}

static int64_t thread_cell(struct pools *pools, const struct op *op)
{
    return string_index(pools, op->thread->name);
}

/* Of an op that did not end well, how it ended takes the place of its outputs' shapes. */
static int64_t result_cell(struct pools *pools, const struct op *op)
{
    g_autoptr(GString) text = g_string_new(op->status == OP_OK ? "" : op_status_name(op->status));
    if (op->status != OP_OK && op->error)
        g_string_append_printf(text, ": %s", op->error);
    for (unsigned i = 0; op->status == OP_OK && i < op->counts[OUTPUTS]; i++) {
        const struct layout *layout = op->arrays[OUTPUTS][i].layout;
        if (layout)
            layout_append_list(g_string_append(text, text->len ? " " : ""), layout->shape,
                               layout->rank);
    }
    return string_index(pools, text->str);
}

static int64_t scope_cell(struct pools *pools, const struct op *op)
{
    g_autofree char *place = scope_place_text(op->scope);
    const char *phase = op->scope ? phase_name(op->scope->phase) : NULL;
    return string_index_taking(pools, place && phase ? g_strconcat(place, ", ", phase, NULL)
                                                     : g_strdup(place ?: phase));
}

static int64_t iteration_cell(G_GNUC_UNUSED struct pools *pools, const struct op *op)
{
    return op->iteration;
}

static int64_t status_cell(G_GNUC_UNUSED struct pools *pools, const struct op *op)
{
    return op->status;
}

static int64_t test_cell(struct pools *pools, const struct op *op)
{
    return string_index_taking(pools, test_text(op->test));
}

static const struct {
    const char *name;
    int64_t (*cell)(struct pools *pools, const struct op *op);
} columns[] = {
    {"id", id_cell},
    {"name", name_cell},
    {"thread", thread_cell},
    {"result", result_cell},
    {"stack", stack_cell},
    {"scope", scope_cell},
    {"iteration", iteration_cell},
    {"test", test_cell},
    {"status", status_cell},
};

static void add_run(struct json *out, struct pools *pools, const struct listed_run *run)
{
    pools->reader = run->reader;
    struct json *cells[G_N_ELEMENTS(columns)];
    for (size_t column = 0; column < G_N_ELEMENTS(columns); column++)
        cells[column] = json_new();
    for (guint i = 0; i < run->ids->len; i++) {
        int64_t id = g_array_index(run->ids, int64_t, i);
        g_autoptr(Op) op = id == NO_OP ? NULL : log_reader_op(pools->reader, id);
        for (size_t column = 0; column < G_N_ELEMENTS(columns); column++)
            json_add_integer(cells[column], NULL, op ? columns[column].cell(pools, op) : NOTHING);
    }
    json_begin_object(out, NULL);
    json_add_text(out, "log", run->name);
    for (size_t column = 0; column < G_N_ELEMENTS(columns); column++) {
        json_begin_array(out, columns[column].name);
        json_add_members(out, cells[column]);
        json_end(out);
        json_free(cells[column]);
    }
    json_end(out);
}

void page_add_columns(struct json *out, const struct listed_run *runs, int count)
{
    struct pools pools = {
        .strings = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), json_new()},
        .stacks = {g_hash_table_new(NULL, NULL), json_new()},
    };
    json_begin_array(out, "runs");
    for (int run = 0; run < count; run++)
        add_run(out, &pools, &runs[run]);
    json_end(out);
    pool_finish(&pools.stacks, out, "stacks");
    pool_finish(&pools.strings, out, "strings");
}
