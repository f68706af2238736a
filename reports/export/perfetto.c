/* A timeline in the JSON form of the Trace Event Format, which Perfetto and Chrome open. */
#include "analysis/memory/usage.h"
#include "base/cli.h"
#include "base/symbol.h"
#include "reports/common/json.h"
#include "reports/common/scope_text.h"
#include "reports/export/export.h"
#include "reports/export/slices.h"

/* Above any pid of Linux's, and round, so that the true one can still be read. */
enum { PID_STEP = 10000000 };

struct timeline {
    struct log_reader *reader;
    struct json *out;
    GHashTable *named;   /* the threads so far */
    GHashTable *workers; /* the same */
    GHashTable *shifts;  /* by the ids of the processes so far: what is added to its pid and tids */
    GHashTable *pids;    /* those shown so far */
    GHashTable *members_by_stack; /* by stack: the members that it gives */
};

/* Ops and allocations come from different readers. */
static gpointer key_of(const struct process *process)
{
    return GSIZE_TO_POINTER(process->id);
}

static struct json *begin_event(struct timeline *timeline, const char *phase, const char *name,
                                const struct thread *thread)
{
    struct json *out = timeline->out;
    json_newline(out);
    json_begin_object(out, NULL);
    json_add_text(out, "ph", phase);
    json_add_text(out, "name", name);
    gsize shift = GPOINTER_TO_SIZE(g_hash_table_lookup(timeline->shifts, key_of(thread->process)));
    json_add_integer(out, "pid", (int64_t)(shift + thread->process->pid));
    json_add_integer(out, "tid", (int64_t)(shift + thread->tid));
    return out;
}

static void end_event(struct json *out)
{
    json_end(out);
    json_end(out);
    json_spill(out);
}

static void write_name(struct timeline *timeline, const char *kind, const struct thread *thread,
                       const char *name)
{
    struct json *out = begin_event(timeline, "M", kind, thread);
    json_begin_object(out, "args");
    json_add_text(out, "name", name);
    end_event(out);
}

/* A viewer would take two processes with one pid, as on two hosts, for one. */
static void write_process(struct timeline *timeline, const struct thread *thread)
{
    const struct process *process = thread->process;
    gsize shift = 0;
    while (!g_hash_table_add(timeline->pids, GSIZE_TO_POINTER(shift + process->pid)))
        shift += PID_STEP;
    g_hash_table_insert(timeline->shifts, key_of(process), GSIZE_TO_POINTER(shift));
    g_autofree char *who = process_text(process);
    g_autofree char *name = g_strdup_printf("%s: %s", who, process->command);
    write_name(timeline, "process_name", thread, name);
}

static void add_microseconds(struct json *out, const char *name, int64_t ns)
{
    ns = MAX(ns, 0);
    json_add_integer(out, name, ns / 1000);
    char fraction[] = {'.', (char)('0' + ns / 100 % 10), (char)('0' + ns / 10 % 10),
                       (char)('0' + ns % 10)};
    g_string_append_len(out->text, fraction, sizeof fraction);
}

static void add_arrays(struct json *out, const struct op *op, enum side side)
{
    GString *text = g_string_append_c(json_member(out, side_name(side)), '"');
    for (unsigned i = 0; i < op->counts[side]; i++) {
        const struct array *array = &op->arrays[side][i];
        g_string_append(text, i ? ", " : "");
        g_string_append(text,
                        array->layout ? array->layout->dtype->name : missing_name(array->missing));
        if (array->layout)
            layout_append_list(text, array->layout->shape, array->layout->rank);
    }
    g_string_append_c(text, '"');
}

static void add_frame(struct log_reader *reader, struct json *out, const char *name,
                      const char *text_name, const struct frame *frame)
{
    if (!frame)
        return;
    g_autofree char *location = frame_text(frame);
    g_autofree char *text = log_reader_source(reader, frame, frame->line);
    json_add_text(out, name, location);
    if (text)
        json_add_text(out, text_name, g_strstrip(text));
}

static void add_stack(struct timeline *timeline, struct json *out, const struct stack *stack)
{
    struct json *members = g_hash_table_lookup(timeline->members_by_stack, stack);
    if (!members) {
        members = json_new();
        add_frame(timeline->reader, members, "site", "site_text", stack_site(stack));
        add_frame(timeline->reader, members, "caller", "caller_text", stack_caller(stack));
        g_hash_table_insert(timeline->members_by_stack, (gpointer)stack, members);
    }
    json_add_members(out, members);
}

static void write_op(struct timeline *timeline, const struct op *op)
{
    const struct thread *thread = op->thread;
    if (g_hash_table_add(timeline->named, (gpointer)thread)) {
        if (!g_hash_table_contains(timeline->shifts, key_of(thread->process)))
            write_process(timeline, thread);
        write_name(timeline, "thread_name", thread, thread->name);
    }
    /* An op that was not seen to end only begins, and viewers show it as such. */
    bool ended = op->duration_ns != NO_TIME;
    struct json *out = begin_event(timeline, ended ? "X" : "B", op->name, thread);
    json_add_text(out, "cat", op->entry);
    add_microseconds(out, "ts", op->start_ns);
    if (ended)
        add_microseconds(out, "dur", op->duration_ns);
    json_begin_object(out, "args");
    json_add_integer(out, "id", op->id);
    if (op->status != OP_OK)
        json_add_text(out, "status", op_status_name(op->status));
    if (op->error)
        json_add_text(out, "error", op->error);
    if (op->cpu_ns != NO_TIME)
        json_add_integer(out, "cpu_ns", op->cpu_ns);
    add_arrays(out, op, INPUTS);
    add_arrays(out, op, OUTPUTS);
    add_stack(timeline, out, op->stack);
    end_event(out);
}

static void write_slice(const struct enclosing_slice *slice, void *timeline)
{
    const struct op_header *op = &slice->first;
    static const char *const categories[SLICE_LEVELS] = {"test", "iteration", "phase", "layer"};
    bool is_variable = slice->level == SLICE_PLACE && !scope_has_layer(op->scope);
    g_autofree char *name = slice->level == SLICE_TEST ? test_text(op->test)
                            : slice->level == SLICE_ITERATION
                                ? g_strdup_printf("iteration %" G_GINT64_FORMAT, op->iteration)
                            : slice->level == SLICE_PHASE ? g_strdup(phase_name(op->scope->phase))
                                                          : scope_place_text(op->scope);
    struct json *out =
        begin_event(timeline, slice->end_ns == NO_TIME ? "B" : "X", name, op->thread);
    json_add_text(out, "cat", is_variable ? "variable" : categories[slice->level]);
    add_microseconds(out, "ts", slice->start_ns);
    if (slice->end_ns != NO_TIME)
        add_microseconds(out, "dur", slice->end_ns - slice->start_ns);
    json_begin_object(out, "args");
    json_add_integer(out, "first_id", op->id);
    json_add_integer(out, "ops", slice->ops);
    end_event(out);
}

static void write_call(struct timeline *timeline, const struct op *op,
                       const struct traced_call *call)
{
    struct thread thread = *op->thread;
    if (call->worker != OWN_THREAD) {
        thread.tid = call->worker;
        if (g_hash_table_add(timeline->workers,
                             GSIZE_TO_POINTER((uint64_t)thread.process->id << 32 ^ thread.tid)))
            write_name(timeline, "thread_name", &thread, "libnd4j worker");
    }
    bool ended = call->duration_ns != NO_TIME;
    g_autofree char *name = symbol_shorten(call->function->name);
    struct json *out = begin_event(timeline, ended ? "X" : "B", name, &thread);
    json_add_text(out, "cat", "call");
    add_microseconds(out, "ts", call->start_ns);
    if (ended)
        add_microseconds(out, "dur", call->duration_ns);
    json_begin_object(out, "args");
    json_add_integer(out, "op", op->id);
    json_add_text(out, "function", call->function->name);
    if (call->inferred)
        json_add_flag(out, "inferred", true);
    end_event(out);
}

static struct json *begin_counter(struct timeline *timeline, const char *name,
                                  const struct thread *thread, int64_t at_ns)
{
    struct json *out = begin_event(timeline, "C", name, thread);
    add_microseconds(out, "ts", at_ns);
    json_begin_object(out, "args");
    return out;
}

static void write_memory(struct timeline *timeline, const struct memory_usage *usage)
{
    const struct thread thread = {.process = usage->process, .tid = usage->process->pid};
    if (!g_hash_table_contains(timeline->shifts, key_of(usage->process)))
        return;
    for (guint i = 0; i < usage->points->len; i++) {
        const struct memory_point *point = &g_array_index(usage->points, struct memory_point, i);
        struct json *out = begin_counter(timeline, "live bytes", &thread, point->at_ns);
        for (enum allocation_kind kind = 0; kind < ALLOCATION_KINDS; kind++)
            json_add_integer(out, allocation_kind_names[kind], point->bytes[kind]);
        end_event(out);
    }
    for (guint i = 0; i < usage->samples->len; i++) {
        const struct memory_sample *sample =
            &g_array_index(usage->samples, struct memory_sample, i);
        if (sample->kind != SAMPLE_RESIDENT)
            continue;
        struct json *out = begin_counter(timeline, "resident", &thread, sample->at_ns);
        json_add_integer(out, "bytes", sample->bytes);
        end_event(out);
    }
}

bool export_perfetto(const struct export_request *request, GError **error)
{
    if (!export_redirect(request, error))
        return false;
    g_autoptr(Json) out = json_new_object();
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) members_by_stack =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_free);
    g_autoptr(GHashTable) workers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shifts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
    struct timeline timeline = {request->reader, out,  named,           workers,
                                shifts,          pids, members_by_stack};
    json_add_text(out, "displayTimeUnit", "ns");
    json_begin_array(out, "traceEvents");
    struct slices *slices = slices_new(write_slice, &timeline);
    for (const struct op *op; !ferror(stdout) && (op = export_next(request));) {
        slices_add(slices, op);
        write_op(&timeline, op);
        g_autoptr(GArray) calls = log_reader_calls(request->reader, op->id);
        for (guint i = 0; i < calls->len; i++)
            write_call(&timeline, op, &g_array_index(calls, struct traced_call, i));
    }
    slices_finish(slices);
    g_autoptr(GPtrArray) usages = memory_usages(request->reader);
    for (guint i = 0; i < usages->len; i++)
        write_memory(&timeline, usages->pdata[i]);
    json_newline(out);
    json_print(out);
    return cli_flush(error);
}
