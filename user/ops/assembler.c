#include "user/ops/assembler.h"

#include "analysis/ops/finiteness.h"
#include "base/cursor.h"
#include "base/units.h"
#include "nd4j/entries.h"
#include "user/crashes/crash.h"
#include "user/libnd4j/op_names.h"
#include "user/memory/lifetimes.h"
#include "user/ops/receiver.h"

/* An op that is left after this long, and twice as long as any other took, is taken to hang. */
#define SURE_HANG_NS (2 * NS_PER_S)

/* What is known so far of one thread's current op. */
struct thread_state {
    struct thread thread;
    struct op *op;
    bool started; /* its arguments and inputs are all here */
    bool held;    /* but it may stand at a breakpoint */
    bool stored, changed;
    bool is_unsampled;          /* as it turned out once its elements were being copied */
    int64_t nonfinite_contents; /* in the log, when it began */
    uint64_t entry_sp;
    struct arrival arrival;
};

struct assembler {
    struct log_writer *writer;
    struct catalog *catalog;
    const GArray *entries;
    int64_t origin_ns;
    uint32_t every;
    GHashTable *thread_states; /* by thread number */
    GPtrArray *late_scopes;    /* whose ops have yet to arrive */
    struct receiver *receiver;
    struct crashes *crashes;
    struct lifetimes *lifetimes;
    uint64_t begun, ended;
    int64_t latest_ns, longest_ns;
};

static void lose(struct assembler *assembler, const char *kind, const char *message, int64_t op)
{
    log_writer_add_loss(assembler->writer, &(struct loss){kind, message, 1, op});
}

static const struct scope *scope_of(struct assembler *assembler, const struct op_scope *found)
{
    const struct scope *names = catalog_scope(assembler->catalog, found->names);
    struct scope scope = names ? *names : (struct scope){.layer_index = NO_LAYER};
    if (found->phase != PHASE_UNKNOWN && found->phase < PHASES)
        scope.phase = found->phase;
    return names || scope.phase ? log_writer_scope(assembler->writer, &scope) : NULL;
}

static void set_scope(struct assembler *assembler, struct op *op, const struct op_scope *found)
{
    op->scope = scope_of(assembler, found);
    op->iteration = MAX(found->iteration, NO_ITERATION);
}

static void set_test(struct assembler *assembler, struct op *op, uint64_t number)
{
    const struct test *test = number ? catalog_test(assembler->catalog, number) : NULL;
    op->test = test ? log_writer_test(assembler->writer, test) : NULL;
}

/* For an op whose thread has not come back for the recorder's answer, and may never do so. */
static void adopt_scope(struct assembler *assembler, struct thread_state *thread_state)
{
    struct op *op = thread_state->op;
    if (op && !op->test) {
        set_test(assembler, op,
                 catalog_op_test(assembler->catalog, thread_state->thread.id, op->id));
        thread_state->changed |= op->test != NULL;
    }
    struct op_scope found;
    if (!op || !catalog_op_scope(assembler->catalog, thread_state->thread.id, op->id, &found))
        return;
    const struct scope *before = op->scope;
    int64_t iteration = op->iteration;
    set_scope(assembler, op, &found);
    thread_state->changed |= op->scope != before || op->iteration != iteration;
}

static void store_op(struct assembler *assembler, struct thread_state *thread_state)
{
    struct op op = *thread_state->op;
    op.partial |= !thread_state->started;
    const struct snapshot *crash = crashes_find(assembler->crashes, op.id);
    g_autofree char *signal = NULL;
    if (op.status == OP_UNFINISHED && crash) {
        op.status = OP_CRASHED;
        op.error = signal = snapshot_signal_text(crash);
    }
    log_writer_add_op(assembler->writer, &op, thread_state->stored);
    thread_state->stored = true;
    thread_state->changed = false;
}

static enum finiteness as_written(const struct array *array, void *writer)
{
    return log_writer_finiteness(writer, array);
}

static void note_nonfinite(struct assembler *assembler, const struct thread_state *thread_state)
{
    struct log_writer *writer = assembler->writer;
    const struct op *op = thread_state->op;
    if (log_writer_totals(writer).nonfinite_contents == thread_state->nonfinite_contents ||
        !log_writer_awaits_trouble(writer, KEPT_NAN))
        return;
    const struct finiteness_source source = {.of = as_written, .data = writer};
    int made = finiteness_first_new(op, &source);
    enum finiteness worst = made == NO_OUTPUT ? finiteness_read(op, &source)
                                              : as_written(&op->arrays[OUTPUTS][made], writer);
    if (worst != ALL_FINITE)
        log_writer_note_trouble(writer, worst == HAS_NAN ? KEPT_NAN : KEPT_INF, op->id);
}

static void end_op(struct assembler *assembler, struct thread_state *thread_state)
{
    if (!thread_state->op)
        return;
    receiver_abandon(assembler->receiver, &thread_state->arrival);
    store_op(assembler, thread_state);
    note_nonfinite(assembler, thread_state);
    if (thread_state->is_unsampled)
        log_writer_omit_values(assembler->writer, thread_state->op->id);
    crashes_end_op(assembler->crashes, thread_state->op->id,
                   thread_state->op->status == OP_UNFINISHED);
    if (!thread_state->op->stack)
        lose(assembler, LOSS_STACKS, "ops whose stack could not be taken", thread_state->op->id);
    if (thread_state->op->partial)
        lose(assembler, LOSS_ARRAYS, "ops that lack some of their arguments or arrays",
             thread_state->op->id);
    g_clear_pointer(&thread_state->op, op_free);
    assembler->ended++;
}

/* The op did end, but the event that said so found no room. */
static void end_op_unseen(struct assembler *assembler, struct thread_state *thread_state)
{
    if (thread_state->op)
        thread_state->op->partial = true;
    end_op(assembler, thread_state);
}

/* The op has not ended, but its thread or the recording has. */
static void leave_op(struct assembler *assembler, struct thread_state *thread_state, int64_t now_ns)
{
    const struct op *op = thread_state->op;
    if (op && thread_state->started && !thread_state->held &&
        !crashes_find(assembler->crashes, op->id) &&
        (int64_t)((uint64_t)now_ns - op->start_ns) / 2 >
            MAX(SURE_HANG_NS / 2, assembler->longest_ns) &&
        !log_writer_has_snapshot(assembler->writer, op->id)) {
        g_autoptr(Snapshot) hang = snapshot_new(&(struct snapshot){
            SNAPSHOT_HANG, op->thread->process->id, op->id, now_ns, op->thread->tid,
            .cut = "for its native stack, record with --hang-after or send oplog-bpf SIGUSR1"});
        log_writer_add_snapshot(assembler->writer, hang);
    }
    adopt_scope(assembler, thread_state);
    end_op(assembler, thread_state);
}

static struct thread_state *add_thread_state(struct assembler *assembler, uint32_t thread,
                                             uint32_t image, uint32_t tid,
                                             const char raw_name[THREAD_NAME_BYTES])
{
    const struct process *process = catalog_process(assembler->catalog, image);
    if (!process)
        return NULL;
    g_autofree char *bytes = g_strndup(raw_name, THREAD_NAME_BYTES);
    g_autofree char *name = g_utf8_make_valid(bytes, -1);
    struct thread_state *thread_state = g_new0(struct thread_state, 1);
    thread_state->thread = (struct thread){thread, process, tid, name};
    log_writer_add_thread(assembler->writer, &thread_state->thread);
    thread_state->thread.name = NULL;
    g_hash_table_insert(assembler->thread_states, GUINT_TO_POINTER(thread), thread_state);
    return thread_state;
}

static void on_begin(struct assembler *assembler, struct thread_state *thread_state,
                     struct cursor *event)
{
    const struct begin_event *begin = cursor_take(event, sizeof *begin);
    if (!begin || begin->entry >= assembler->entries->len ||
        !(thread_state = thread_state
                             ?: add_thread_state(assembler, begin->event.thread, begin->image,
                                                 begin->tid, begin->thread_name)))
        return;
    bool again = thread_state->op && thread_state->op->id == (int64_t)begin->op;
    if (again) {
        receiver_abandon(assembler->receiver, &thread_state->arrival);
        op_free(thread_state->op);
    } else {
        end_op_unseen(assembler, thread_state);
    }
    const struct entry *entry = &g_array_index(assembler->entries, struct entry, begin->entry);
    struct op *op = op_new();
    *thread_state = (struct thread_state){
        .thread = thread_state->thread,
        .op = op,
        .stored = again && thread_state->stored,
        .changed = true,
        .nonfinite_contents = log_writer_totals(assembler->writer).nonfinite_contents,
        .entry_sp = begin->entry_sp};
    assembler->begun += !again;

    op->id = (int64_t)begin->op;
    op->thread = &thread_state->thread;
    op->name = catalog_op_name(assembler->catalog, begin->key)
                   ?: op_names_describe(&entry->spec, begin->key);
    op->entry = entry->name;
    op->status = OP_UNFINISHED;
    op->start_ns = (int64_t)(begin->time_ns - assembler->origin_ns);
    op->gap_ns = MAX(begin->gap_ns, NO_TIME);
    op->has_rng = begin->has_rng;
    memcpy(op->rng, begin->rng, sizeof op->rng);
    op->stack = catalog_stack(assembler->catalog, begin->stack);
    set_scope(assembler, op, &begin->scope);
    set_test(assembler, op, begin->test);
    for (size_t i = 0; i < MAX_ENTRY_SCALARS && entry->scalars[i].name; i++) {
        const struct scalar_spec *scalar = &entry->scalars[i];
        const struct dtype *dtype = dtype_named(scalar->dtype);
        const uint8_t *low_bytes = (const uint8_t *)&begin->args[scalar->position];
        op_add_argument(op, scalar->name, &(struct elements){dtype, 1, low_bytes, dtype->size});
    }
}

static void on_array(struct assembler *assembler, struct thread_state *thread_state,
                     struct cursor *event)
{
    const struct op *op = thread_state->op;
    receiver_abandon(assembler->receiver, &thread_state->arrival);
    const unsigned positions[SIDES] = {op->counts[INPUTS], op->counts[OUTPUTS]};
    struct cursor ahead = *event;
    const struct array_event *header =
        cursor_take(&ahead, offsetof(struct array_event, dimensions));
    if (header && (header->use == USE_INPUT || header->use == USE_OUTPUT)) {
        enum side side = header->use == USE_INPUT ? INPUTS : OUTPUTS;
        lifetimes_check(assembler->lifetimes, op, side, positions[side], header);
    }
    receiver_take_header(assembler->receiver, &thread_state->arrival, thread_state->op, event);
}

static void on_data(struct assembler *assembler, struct thread_state *thread_state,
                    struct cursor *event)
{
    receiver_take_data(assembler->receiver, &thread_state->arrival, event);
}

static void on_scope(struct assembler *assembler, struct thread_state *thread_state,
                     struct cursor *event)
{
    const struct scope_event *settled = cursor_take(event, sizeof *settled);
    if (!settled)
        return;
    set_scope(assembler, thread_state->op, &settled->scope);
    thread_state->is_unsampled = !is_sampled(assembler->every, settled->scope.iteration);
}

static void on_test(struct assembler *assembler, struct thread_state *thread_state,
                    struct cursor *event)
{
    const struct test_event *settled = cursor_take(event, sizeof *settled);
    if (settled)
        set_test(assembler, thread_state->op, settled->test);
}

static void on_start(struct assembler *assembler, struct thread_state *thread_state,
                     struct cursor *event)
{
    const struct clock_event *clock = cursor_take(event, sizeof *clock);
    if (!clock)
        return;
    receiver_abandon(assembler->receiver, &thread_state->arrival);
    thread_state->started = true;
    thread_state->held = clock->ticket;
    thread_state->op->partial |= clock->partial;
    thread_state->op->start_ns = assembler->latest_ns =
        (int64_t)(clock->time_ns - assembler->origin_ns);
}

static void on_error(G_GNUC_UNUSED struct assembler *assembler, struct thread_state *thread_state,
                     struct cursor *event)
{
    cursor_take(event, sizeof(struct event));
    gssize bytes = (gssize)cursor_left(event);
    g_free(thread_state->op->error);
    thread_state->op->error = g_strstrip(g_utf8_make_valid(cursor_take(event, bytes), bytes));
}

static void on_fault(struct assembler *assembler, struct thread_state *thread_state,
                     struct cursor *event)
{
    const struct fault_event *fault = cursor_take(event, sizeof *fault);
    if (!fault || (fault->event.thread && !(thread_state && thread_state->op)))
        return;
    g_autoptr(GArray) running = assembler_running(assembler);
    crashes_take_fault(assembler->crashes, fault, cursor_take(event, sizeof(struct thread_copy)),
                       fault->event.thread ? thread_state->op->id : NO_OP, running);
}

static void on_end(struct assembler *assembler, struct thread_state *thread_state,
                   struct cursor *event)
{
    const struct clock_event *clock = cursor_take(event, sizeof *clock);
    if (!clock)
        return;
    struct op *op = thread_state->op;
    op->status = clock->failed ? OP_FAILED : OP_OK;
    op->partial |= clock->partial;
    if (!op->error && clock->foreign_throw)
        op->error = g_strdup("threw something that is not a std::exception");
    if (!op->error && clock->status)
        op->error = g_strdup_printf("returned status %d", clock->status);
    if (thread_state->started) {
        uint64_t wall = clock->time_ns - assembler->origin_ns - op->start_ns;
        op->duration_ns = (int64_t)wall;
        assembler->longest_ns = MAX(assembler->longest_ns, op->duration_ns);
        op->wait_ns = (int64_t)MIN(clock->asleep_ns, MIN(clock->off_cpu_ns, wall));
        op->cpu_ns = (int64_t)(wall - MIN(clock->off_cpu_ns, wall));
    }
    end_op(assembler, thread_state);
}

static void on_references(struct assembler *assembler, struct thread_state *thread_state,
                          struct cursor *event)
{
    const struct references_event *left = cursor_take(event, sizeof *left);
    if (left)
        log_writer_add_references(assembler->writer,
                                  &(struct references){thread_state->op->id,
                                                       left->is_output ? OUTPUTS : INPUTS,
                                                       left->position, left->added});
}

static void on_memory(struct assembler *assembler, struct thread_state *thread_state,
                      struct cursor *event)
{
    const struct memory_event *change = cursor_take(event, sizeof *change);
    if (!change)
        return;
    if (!thread_state && change->event.thread)
        thread_state = add_thread_state(assembler, change->event.thread, change->image, change->tid,
                                        change->thread_name);
    struct allocation origin = {.thread = thread_state ? &thread_state->thread : NULL,
                                .at_ns = (int64_t)(change->time_ns - assembler->origin_ns),
                                .op = (int64_t)change->op,
                                .stack = catalog_stack(assembler->catalog, change->stack),
                                .scope = scope_of(assembler, &change->scope),
                                .iteration = MAX(change->scope.iteration, NO_ITERATION)};
    const struct process *process = catalog_process(assembler->catalog, change->image);
    if (process)
        lifetimes_take(assembler->lifetimes, process, change, origin);
}

static void on_thread_exit(struct assembler *assembler, struct thread_state *thread_state,
                           struct cursor *event)
{
    const struct thread_exit_event *exit = cursor_take(event, sizeof *exit);
    if (!exit || !thread_state)
        return;
    /* exit() frees libnd4j's statics under the ops still running. Their faults then harm nobody. */
    if (exit->wait_status == 0 && thread_state->op)
        crashes_end_op(assembler->crashes, thread_state->op->id, false);
    if (exit->wait_status != 0)
        crashes_end_process(assembler->crashes, thread_state->thread.process);
    if (exit->in_op)
        leave_op(assembler, thread_state, (int64_t)(exit->time_ns - assembler->origin_ns));
    else
        end_op_unseen(assembler, thread_state);
    catalog_forget_thread(assembler->catalog, exit->event.thread);
    g_hash_table_remove(assembler->thread_states, GUINT_TO_POINTER(exit->event.thread));
}

static const struct {
    void (*take)(struct assembler *assembler, struct thread_state *thread_state,
                 struct cursor *event);
    bool needs_op;
} handlers[EVENT_KINDS] = {
    [EVENT_BEGIN] = {.take = on_begin},
    [EVENT_ARRAY] = {on_array, true},
    [EVENT_DATA] = {on_data, true},
    [EVENT_START] = {on_start, true},
    [EVENT_ERROR] = {on_error, true},
    [EVENT_FAULT] = {.take = on_fault},
    [EVENT_END] = {on_end, true},
    [EVENT_THREAD_EXIT] = {.take = on_thread_exit},
    [EVENT_SCOPE] = {on_scope, true},
    [EVENT_TEST] = {on_test, true},
    [EVENT_REFERENCES] = {on_references, true},
    [EVENT_MEMORY] = {.take = on_memory},
};

void assembler_take(struct assembler *assembler, const void *event, size_t size)
{
    struct cursor cursor = cursor_over(event, size), ahead = cursor;
    const struct event *head = cursor_take(&ahead, sizeof *head);
    if (!head || head->kind >= EVENT_KINDS || !handlers[head->kind].take)
        return;
    struct thread_state *thread_state =
        g_hash_table_lookup(assembler->thread_states, GUINT_TO_POINTER(head->thread));
    if (thread_state && thread_state->op)
        thread_state->changed = true;
    else if (handlers[head->kind].needs_op)
        return;
    handlers[head->kind].take(assembler, thread_state, &cursor);
}

static void thread_state_free(gpointer data)
{
    struct thread_state *thread_state = data;
    op_free(thread_state->op);
    arrival_clear(&thread_state->arrival);
    g_free(thread_state);
}

struct assembler *assembler_new(struct log_writer *writer, struct catalog *catalog,
                                const GArray *entries, int64_t origin_ns, uint32_t every)
{
    struct assembler assembler = {.writer = writer,
                                  .catalog = catalog,
                                  .entries = entries,
                                  .origin_ns = origin_ns,
                                  .every = every,
                                  .thread_states =
                                      g_hash_table_new_full(NULL, NULL, NULL, thread_state_free),
                                  .late_scopes = g_ptr_array_new_with_free_func(g_free),
                                  .receiver = receiver_new(writer),
                                  .lifetimes = lifetimes_new(writer),
                                  .crashes = crashes_new(writer, catalog, origin_ns)};
    return g_memdup2(&assembler, sizeof assembler);
}

void assembler_free(struct assembler *assembler)
{
    g_hash_table_unref(assembler->thread_states);
    g_ptr_array_unref(assembler->late_scopes);
    crashes_free(assembler->crashes);
    lifetimes_free(assembler->lifetimes);
    receiver_free(assembler->receiver);
    g_free(assembler);
}

static void flush_thread_state(G_GNUC_UNUSED gpointer key, gpointer state, gpointer data)
{
    struct assembler *assembler = data;
    struct thread_state *thread_state = state;
    adopt_scope(assembler, thread_state);
    if (thread_state->op && thread_state->changed)
        store_op(assembler, thread_state);
    else if (thread_state->op) /* it may hang, while other threads go on */
        log_writer_use_values(assembler->writer, thread_state->op);
}

/* False until its op has ended. */
static bool apply_late_scope(struct assembler *assembler, const struct late_scope *late)
{
    const struct op *running = assembler_op(assembler, late->thread);
    struct op ended = {.id = (int64_t)late->op};
    if (running && running->id == ended.id)
        return false;
    set_scope(assembler, &ended, &late->scope);
    set_test(assembler, &ended, late->test);
    if (!is_sampled(assembler->every, late->scope.iteration))
        log_writer_omit_values(assembler->writer, ended.id);
    return log_writer_set_scope(assembler->writer, &ended);
}

static void apply_late_scopes(struct assembler *assembler)
{
    for (struct late_scope *late; (late = catalog_take_late_scope(assembler->catalog));)
        g_ptr_array_add(assembler->late_scopes, late);
    for (guint i = assembler->late_scopes->len; i-- > 0;)
        if (apply_late_scope(assembler, assembler->late_scopes->pdata[i]))
            g_ptr_array_remove_index_fast(assembler->late_scopes, i);
}

void assembler_flush(struct assembler *assembler)
{
    apply_late_scopes(assembler);
    g_hash_table_foreach(assembler->thread_states, flush_thread_state, assembler);
}

GArray *assembler_running(const struct assembler *assembler)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct running));
    GHashTableIter each;
    g_hash_table_iter_init(&each, assembler->thread_states);
    for (struct thread_state *thread_state;
         g_hash_table_iter_next(&each, NULL, (gpointer *)&thread_state);) {
        if (!thread_state->op || !thread_state->started || thread_state->held)
            continue;
        struct running running = running_of(thread_state->op, thread_state->entry_sp);
        g_array_append_val(all, running);
    }
    return all;
}

const struct op *assembler_op(const struct assembler *assembler, uint32_t thread)
{
    const struct thread_state *thread_state =
        g_hash_table_lookup(assembler->thread_states, GUINT_TO_POINTER(thread));
    return thread_state ? thread_state->op : NULL;
}

int64_t assembler_latest_ns(const struct assembler *assembler)
{
    return assembler->latest_ns;
}

GPtrArray *assembler_allocating_processes(const struct assembler *assembler)
{
    return lifetimes_processes(assembler->lifetimes);
}

bool assembler_is_settled(const struct assembler *assembler, uint64_t next_op)
{
    return assembler->ended >= next_op;
}

static void finish_thread_state(G_GNUC_UNUSED gpointer key, gpointer thread_state, gpointer data)
{
    struct assembler *assembler = data;
    leave_op(assembler, thread_state, g_get_monotonic_time() * 1000 - assembler->origin_ns);
}

void assembler_finish(struct assembler *assembler, uint64_t next_op)
{
    g_hash_table_foreach(assembler->thread_states, finish_thread_state, assembler);
    apply_late_scopes(assembler);
    if (next_op > assembler->begun)
        log_writer_add_loss(assembler->writer,
                            &(struct loss){LOSS_OPS, "ops that ran but are not in the log",
                                           (int64_t)(next_op - assembler->begun), NO_OP});
}
