#include "reports/common/op_json.h"

#include "analysis/ops/semantics.h"
#include "reports/common/json.h"

#include <inttypes.h>

enum { SPILL_BYTES = 1 << 16, KEPT_TEXTS = 4096 };

/* The members that a stack, a layout or a content gives. Most ops share them with others. */
struct kept {
    int64_t id;
    struct json *members;
    bool has_values;
};

struct op_json {
    struct log_reader *reader;
    FILE *spill;
    struct kept stacks[KEPT_TEXTS], layouts[KEPT_TEXTS], contents[KEPT_TEXTS];
};

struct op_json *op_json_new(struct log_reader *reader, FILE *spill)
{
    struct op_json *json = g_new0(struct op_json, 1);
    json->reader = reader;
    json->spill = spill;
    return json;
}

void op_json_free(struct op_json *json)
{
    struct kept *tables[] = {json->stacks, json->layouts, json->contents};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (struct kept *kept = tables[i]; kept < tables[i] + KEPT_TEXTS; kept++)
            if (kept->members)
                json_free(kept->members);
    g_free(json);
}

/* Its members are empty if they have yet to be written. */
static struct kept *find_kept(struct kept *table, int64_t id)
{
    struct kept *kept = &table[(uint64_t)id % KEPT_TEXTS];
    if (!kept->members || kept->id != id)
        *kept = (struct kept){.id = id,
                              .members = kept->members ? json_reset(kept->members) : json_new()};
    return kept;
}

void op_json_add_arguments(struct json *out, const struct op *op)
{
    static const char *const always[] = {"i", "t", "b"};
    struct elements elements;
    json_begin_object(out, "args");
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++) {
        if (!op_argument(op, always[i], &elements))
            elements = (struct elements){0};
        elements_append_json_list(json_member(out, always[i]), &elements);
    }
    for (guint i = 0; op->arguments && i < op->arguments->len; i++) {
        const struct argument *argument = &g_array_index(op->arguments, struct argument, i);
        elements = argument_elements(argument);
        if (strlen(argument->name) != 1 || !strchr("itb", argument->name[0]))
            elements_append_json_list(json_member(out, argument->name), &elements);
    }
    /* As strings, since most JSON readers would round them. */
    if (semantics_draws(op)) {
        json_begin_array(out, "rng");
        for (size_t i = 0; i < G_N_ELEMENTS(op->rng); i++)
            g_string_append_printf(json_member(out, NULL), "\"%" PRId64 "\"", op->rng[i]);
        json_end(out);
    }
    json_end(out);
}

static void add_summary(struct json *out, const struct content *content)
{
    const struct summary *summary = &content->summary;
    GString *hash = g_string_append_c(json_member(out, "hash"), '"');
    for (size_t i = 0; i < HASH_BYTES; i++) {
        g_string_append_c(hash, "0123456789abcdef"[content->hash.bytes[i] >> 4]);
        g_string_append_c(hash, "0123456789abcdef"[content->hash.bytes[i] & 0xf]);
    }
    g_string_append_c(hash, '"');
    json_add_integer(out, "nan", summary->nan);
    json_add_integer(out, "inf", summary->inf);
    if (summary->has_numbers) {
        number_append_json(json_member(out, "min"), summary->min);
        number_append_json(json_member(out, "max"), summary->max);
        number_append_json(json_member(out, "mean"), summary->mean);
        number_append_json(json_member(out, "l2"), summary->l2);
    }
}

static void add_values(struct op_json *json, struct json *out, const struct array *array)
{
    struct elements elements;
    g_autofree void *values = log_reader_values(json->reader, array, &elements);
    if (!values)
        return;
    json_begin_array(out, "values");
    for (size_t i = 0; i < elements.length; i++) {
        if (out->text->len > SPILL_BYTES)
            json_flush(out, json->spill);
        elements_append_json(json_member(out, NULL), &elements, i);
    }
    json_end(out);
}

static void add_layout(struct json *out, const struct layout *layout)
{
    json_add_text(out, "dtype", layout ? layout->dtype->name : NULL);
    if (layout) {
        layout_append_list(json_member(out, "shape"), layout->shape, layout->rank);
        layout_append_list(json_member(out, "strides"), layout->strides, layout->rank);
        json_add_text(out, "order", layout->order == 'f' ? "f" : "c");
        json_add_integer(out, "length", layout->length);
    } else {
        json_add_null(out, "shape");
    }
}

static void add_content(struct op_json *json, struct json *out, const struct array *array)
{
    struct kept *kept = find_kept(json->contents, array->content);
    struct content content;
    if (!kept->members->text->len && log_reader_content(json->reader, array, &content)) {
        add_summary(kept->members, &content);
        kept->has_values = content.offset;
    }
    json_add_members(out, kept->members);
    if (json->spill && kept->has_values)
        add_values(json, out, array);
}

static void add_array(struct op_json *json, struct json *out, const struct array *array,
                      bool unread)
{
    json_begin_object(out, NULL);
    const struct kept *kept = find_kept(json->layouts, array->layout ? array->layout->id : 0);
    if (!kept->members->text->len)
        add_layout(kept->members, array->layout);
    json_add_members(out, kept->members);
    if (unread)
        json_add_flag(out, "unread", true);
    if (array->content)
        add_content(json, out, array);
    else
        json_add_text(out, "missing", missing_name(array->missing));
    json_end(out);
}

void op_json_add_frame(struct log_reader *reader, struct json *out, const char *name,
                       const struct frame *frame)
{
    if (!frame) {
        json_add_null(out, name);
        return;
    }
    json_begin_object(out, name);
    json_add_text(out, "class", frame->class_name);
    json_add_text(out, "method", frame->method);
    json_add_text(out, "file", frame->file);
    json_add_integer(out, "line", frame->line);
    /* The site and the caller have their line of source, where the log has sources. */
    g_autofree char *text = name ? log_reader_source(reader, frame, frame->line) : NULL;
    if (name)
        json_add_text(out, "text", text ? g_strstrip(text) : NULL);
    json_end(out);
}

static void add_stack(struct log_reader *reader, struct json *out, const struct stack *stack)
{
    op_json_add_frame(reader, out, "site", stack_site(stack));
    op_json_add_frame(reader, out, "caller", stack_caller(stack));
    json_begin_array(out, "stack");
    for (int depth = 0; stack_frame(stack, depth); depth++)
        op_json_add_frame(reader, out, NULL, stack_frame(stack, depth));
    json_end(out);
    json_add_text(out, "stack_cut", stack ? stack->cut : "lost");
}

static void add_snapshot_frames(struct json *out, const struct snapshot *snapshot)
{
    for (guint i = 0; i < snapshot->frames->len; i++) {
        const struct snapshot_frame *frame =
            &g_array_index(snapshot->frames, struct snapshot_frame, i);
        json_begin_object(out, NULL);
        json_add_text(out, "function", frame->function ?: "??");
        json_add_text(out, "library", frame->library ?: "??");
        g_string_append_printf(json_member(out, "address"), "\"0x%" PRIx64 "\"", frame->address);
        json_end(out);
    }
}

/* `latest` may be NULL. A worker's frames lie inside the entry point's, though on another stack. */
static void add_native(struct json *out, const struct stack *stack, const struct snapshot *latest)
{
    json_begin_array(out, "native");
    if (latest)
        add_snapshot_frames(out, latest);
    if (latest && !latest->is_worker && !latest->cut)
        stack = NULL;
    for (guint i = 0; stack && i < stack->native->len; i++) {
        const struct native_frame *frame = &g_array_index(stack->native, struct native_frame, i);
        json_begin_object(out, NULL);
        json_add_text(out, "function", frame->function);
        json_add_text(out, "library", frame->library);
        json_end(out);
    }
    json_end(out);
}

static void add_snapshots(struct json *out, const struct op *op, const GPtrArray *snapshots)
{
    json_begin_array(out, "snapshots");
    for (guint i = 0; i < snapshots->len; i++) {
        const struct snapshot *snapshot = snapshots->pdata[i];
        g_autofree char *address = g_strdup_printf("0x%" PRIx64, snapshot->address);
        json_begin_object(out, NULL);
        json_add_text(out, "kind", snapshot_kind_name(snapshot->kind));
        json_add_integer(out, "after_ns", (int64_t)((uint64_t)snapshot->at_ns - op->start_ns));
        json_add_integer(out, "tid", snapshot->tid);
        json_add_flag(out, "worker", snapshot->is_worker);
        json_add_text(out, "state", snapshot->state);
        json_add_text(out, "signal", snapshot->signal);
        json_add_text(out, "address", snapshot->has_address ? address : NULL);
        json_begin_array(out, "native");
        add_snapshot_frames(out, snapshot);
        json_end(out);
        json_add_text(out, "cut", snapshot->cut);
        json_end(out);
    }
    json_end(out);
}

void op_json_add_process(struct json *out, const struct process *process)
{
    json_add_integer(out, "pid", process->pid);
    json_add_text(out, "host", process->host);
    json_add_text(out, "application", process->application);
    json_add_text(out, "executor", process->executor);
}

static void add_scope(struct json *out, const struct op *op)
{
    const struct scope *scope = op->scope ?: &(const struct scope){.layer_index = NO_LAYER};
    json_begin_object(out, "scope");
    json_add_text(out, "layer", scope->layer);
    json_add_count(out, "layer_index", scope->layer_index);
    json_add_text(out, "layer_type", scope->layer_type);
    json_add_text(out, "phase", phase_name(scope->phase));
    json_add_count(out, "iteration", op->iteration);
    json_add_text(out, "variable", scope->variable);
    json_add_text(out, "graph_op", scope->graph_op);
    json_add_text(out, "test", op->test ? op->test->name : NULL);
    json_add_count(out, "repetition", op->test ? op->test->repetition : -1);
    json_end(out);
}

void op_json_begin(struct op_json *json, struct json *out, const char *name, const struct op *op)
{
    json_begin_object(out, name);
    json_add_integer(out, "id", op->id);
    op_json_add_process(out, op->thread->process);
    json_add_integer(out, "tid", op->thread->tid);
    json_add_text(out, "thread", op->thread->name);
    json_add_text(out, "op", op->name);
    json_add_text(out, "entry", op->entry);
    json_add_text(out, "status", op_status_name(op->status));
    if (op->error)
        json_add_text(out, "error", op->error);
    if (op->partial)
        json_add_flag(out, "partial", true);
    json_add_integer(out, "start_ns", op->start_ns);
    json_add_integer(out, "time_us",
                     (int64_t)((uint64_t)log_reader_run(json->reader)->started_ns + op->start_ns) /
                         1000);
    json_add_count(out, "duration_ns", op->duration_ns);
    json_add_count(out, "cpu_ns", op->cpu_ns);
    json_add_count(out, "wait_ns", op->wait_ns);
    add_scope(out, op);
    op_json_add_arguments(out, op);
    for (enum side side = INPUTS; side < SIDES; side++) {
        json_begin_array(out, side_name(side));
        for (unsigned i = 0; i < op->counts[side]; i++)
            add_array(json, out, &op->arrays[side][i],
                      side == INPUTS && semantics_reading(op, i) == IGNORES);
        json_end(out);
    }
    const struct kept *kept = find_kept(json->stacks, op->stack ? op->stack->id : 0);
    const GPtrArray *snapshots = log_reader_snapshots(json->reader, op->id);
    if (snapshots) {
        add_stack(json->reader, out, op->stack);
        add_native(out, op->stack, snapshots->pdata[snapshots_latest(snapshots)]);
        add_snapshots(out, op, snapshots);
        return;
    }
    if (!kept->members->text->len) {
        add_stack(json->reader, kept->members, op->stack);
        add_native(kept->members, op->stack, NULL);
    }
    json_add_members(out, kept->members);
}

void op_json_add(struct op_json *json, struct json *out, const char *name, const struct op *op)
{
    op_json_begin(json, out, name, op);
    json_end(out);
}
