#include "user/calls/call_nesting.h"

#include "base/cursor.h"

/* Java's stacks lie further apart than this, and one thread's ops nearer together. */
enum { SAME_STACK_BYTES = 128 << 10 };

G_STATIC_ASSERT(MAX_CALL_DEPTH == DEEPEST_CALL);

/* One thread's part in one op. */
struct lane {
    int64_t worker, calls;
    int depth;
    struct traced_call open[MAX_CALL_DEPTH];
    /* As the probes count, who may have seen calls that the log does not have. */
    uint32_t probed_depths[MAX_CALL_DEPTH];
};

struct running_op {
    struct call_nesting *call_nesting;
    int64_t id;
    uint64_t entry_sp;
    uint32_t image;
    bool is_traced, has_changed;
    GPtrArray *lanes;
    int64_t end_ns; /* or NO_TIME */
};

enum { LOST_TOO_DEEP, LOST_UNTIED, LOSSES };

struct call_nesting {
    struct log_writer *writer;
    struct call_limit *call_limit;
    int64_t origin_ns;
    GHashTable *ops; /* by thread number */
    struct loss losses[LOSSES];
};

static void close_call(struct call_nesting *call_nesting, struct lane *lane, int64_t end_ns,
                       bool inferred)
{
    struct traced_call *call = &lane->open[--lane->depth];
    call->duration_ns = end_ns == NO_TIME ? NO_TIME : MAX(end_ns - call->start_ns, 0);
    call->inferred = inferred && end_ns != NO_TIME;
    log_writer_add_call(call_nesting->writer, call);
}

static void running_op_free(gpointer data)
{
    struct running_op *op = data;
    for (guint i = 0; i < op->lanes->len; i++)
        for (struct lane *lane = op->lanes->pdata[i]; lane->depth;)
            close_call(op->call_nesting, lane, op->end_ns, true);
    g_ptr_array_unref(op->lanes);
    g_free(op);
}

struct call_nesting *call_nesting_new(struct log_writer *writer, struct call_limit *call_limit,
                                      int64_t origin_ns)
{
    struct call_nesting call_nesting = {
        writer,
        call_limit,
        origin_ns,
        g_hash_table_new_full(NULL, NULL, NULL, running_op_free),
        {[LOST_TOO_DEEP] = {.kind = LOSS_CALLS,
                            .message =
                                "calls nested more than " G_STRINGIFY(MAX_CALL_DEPTH) " deep"},
         [LOST_UNTIED] = {.kind = LOSS_CALLS,
                          .message = "calls on workers that could be tied to no op"}}};
    return g_memdup2(&call_nesting, sizeof call_nesting);
}

void call_nesting_free(struct call_nesting *call_nesting)
{
    g_hash_table_unref(call_nesting->ops);
    call_limit_free(call_nesting->call_limit);
    g_free(call_nesting);
}

static void lose(struct call_nesting *call_nesting, int which, int64_t op)
{
    if (!call_nesting->losses[which].count++)
        call_nesting->losses[which].op = op;
}

/* Workers also serve calls into libnd4j that are no ops, and those are not traced. */
static struct running_op *served_op(struct call_nesting *call_nesting,
                                    const struct call_event *event)
{
    struct running_op *nearest = NULL, *traced = NULL;
    uint64_t least = SAME_STACK_BYTES;
    GHashTableIter each;
    g_hash_table_iter_init(&each, call_nesting->ops);
    for (struct running_op *op; g_hash_table_iter_next(&each, NULL, (gpointer *)&op);) {
        uint64_t distance = MIN(op->entry_sp - event->served, event->served - op->entry_sp);
        if (op->image != event->image)
            continue;
        traced = op->is_traced ? op : traced;
        nearest = distance < least ? op : nearest;
        least = MIN(least, distance);
    }
    if (!nearest && traced && event->cookie & CALL_ENTERS)
        lose(call_nesting, LOST_UNTIED, traced->id);
    return nearest;
}

static struct lane *lane_of(struct running_op *op, int64_t worker)
{
    for (guint i = 0; i < op->lanes->len; i++)
        if (((struct lane *)op->lanes->pdata[i])->worker == worker)
            return op->lanes->pdata[i];
    struct lane *lane = g_new0(struct lane, 1);
    lane->worker = worker;
    g_ptr_array_add(op->lanes, lane);
    return lane;
}

static void enter(struct running_op *op, struct lane *lane, const struct call_event *event,
                  int64_t now_ns)
{
    if (event->depth >= MAX_CALL_DEPTH) {
        lose(op->call_nesting, LOST_TOO_DEEP, op->id);
        return;
    }
    const struct function *function =
        call_limit_admit(op->call_nesting->call_limit, called_function(event->cookie), op->id);
    if (!function)
        return;
    lane->probed_depths[lane->depth] = event->depth;
    lane->open[lane->depth] = (struct traced_call){.op = op->id,
                                                   .worker = lane->worker,
                                                   .position = lane->calls++,
                                                   .depth = lane->depth,
                                                   .function = function,
                                                   .start_ns = now_ns,
                                                   .duration_ns = NO_TIME};
    lane->depth++;
    op->has_changed = true;
}

static int64_t time_of(const struct call_nesting *call_nesting, uint64_t probed_ns)
{
    return MAX((int64_t)(probed_ns - call_nesting->origin_ns), 0);
}

static void on_call(struct running_op *op, const struct call_event *event)
{
    struct lane *lane = lane_of(op, event->event.thread ? OWN_THREAD : event->tid);
    int64_t now_ns = time_of(op->call_nesting, event->time_ns);
    bool enters = event->cookie & CALL_ENTERS;
    while (lane->depth && lane->probed_depths[lane->depth - 1] >= event->depth + (uint64_t)!enters)
        close_call(op->call_nesting, lane, now_ns, true);
    if (enters)
        enter(op, lane, event, now_ns);
    /* Another function's `ret` ends a call that had jumped into that function. */
    if (event->cookie & CALL_RETURNS && lane->depth &&
        lane->probed_depths[lane->depth - 1] == event->depth)
        close_call(op->call_nesting, lane, now_ns,
                   lane->open[lane->depth - 1].function->id != called_function(event->cookie));
}

/* The op's entry point may be traced too, and is entered before any stop at a breakpoint. */
static void on_start(struct running_op *op, const struct clock_event *clock)
{
    struct lane *lane = lane_of(op, OWN_THREAD);
    for (int depth = 0; depth < lane->depth; depth++) {
        lane->open[depth].start_ns = time_of(op->call_nesting, clock->time_ns);
        op->has_changed = true;
    }
}

void call_nesting_take(struct call_nesting *call_nesting, const void *event, size_t size)
{
    struct cursor cursor = cursor_over(event, size), ahead = cursor;
    const struct event *head = cursor_take(&ahead, sizeof *head);
    if (!head)
        return;
    gpointer thread = GUINT_TO_POINTER(head->thread);
    struct running_op *op = g_hash_table_lookup(call_nesting->ops, thread);
    const struct begin_event *begin;
    const struct call_event *call;
    const struct clock_event *clock;
    if (head->kind == EVENT_BEGIN && (begin = cursor_take(&cursor, sizeof *begin))) {
        struct running_op begun = {call_nesting,
                                   (int64_t)begin->op,
                                   begin->entry_sp,
                                   begin->image,
                                   begin->traced,
                                   false,
                                   g_ptr_array_new_with_free_func(g_free),
                                   NO_TIME};
        g_hash_table_insert(call_nesting->ops, thread, g_memdup2(&begun, sizeof begun));
    } else if (head->kind == EVENT_CALL && (call = cursor_take(&cursor, sizeof *call))) {
        op = thread ? op : served_op(call_nesting, call);
        if (op && op->is_traced)
            on_call(op, call);
    } else if (head->kind == EVENT_START && (clock = cursor_take(&cursor, sizeof *clock))) {
        if (op && op->is_traced)
            on_start(op, clock);
    } else if (op && (head->kind == EVENT_END || head->kind == EVENT_THREAD_EXIT)) {
        if (head->kind == EVENT_END && (clock = cursor_take(&cursor, sizeof *clock)))
            op->end_ns = time_of(call_nesting, clock->time_ns);
        g_hash_table_remove(call_nesting->ops, thread);
    }
}

static void flush_op(G_GNUC_UNUSED gpointer thread, gpointer data, G_GNUC_UNUSED gpointer unused)
{
    struct running_op *op = data;
    for (guint i = 0; op->has_changed && i < op->lanes->len; i++) {
        const struct lane *lane = op->lanes->pdata[i];
        for (int depth = 0; depth < lane->depth; depth++)
            log_writer_add_call(op->call_nesting->writer, &lane->open[depth]);
    }
    op->has_changed = false;
}

void call_nesting_flush(struct call_nesting *call_nesting)
{
    g_hash_table_foreach(call_nesting->ops, flush_op, NULL);
    call_limit_flush(call_nesting->call_limit);
    for (struct loss *loss = call_nesting->losses; loss < call_nesting->losses + LOSSES; loss++) {
        if (loss->count)
            log_writer_add_loss(call_nesting->writer, loss);
        loss->count = 0;
    }
}

void call_nesting_finish(struct call_nesting *call_nesting, int64_t lost_events)
{
    g_hash_table_remove_all(call_nesting->ops);
    call_nesting_flush(call_nesting);
    call_limit_finish(call_nesting->call_limit);
    if (lost_events)
        log_writer_add_loss(call_nesting->writer,
                            &(struct loss){.kind = LOSS_CALLS,
                                           .message = "entries and returns that found no room",
                                           lost_events,
                                           NO_OP});
}
