#include "user/ops/assembler.h"

#include "base/cursor.h"
#include "base/units.h"
#include "user/incidents/crash.h"
#include "user/libnd4j/entries.h"
#include "user/libnd4j/op_names.h"
#include "user/ops/gather.h"
#include "user/ops/repeats.h"
#include "user/ops/room.h"

/* An op that is left after this long, and twice as long as any other took, is taken to hang. */
#define SURE_HANG_NS (2 * NS_PER_S)

/* An argument is stored as JSON too, and SQLite refuses a row of 10^9 bytes. */
enum { MAX_ARGUMENT_NUMBERS = 1 << 24 };

/* What is known so far of one thread's current op. */
struct strand {
    struct thread thread;
    struct op *op;
    bool started; /* its arguments and inputs are all here */
    bool paused;  /* but it may stand at a breakpoint */
    bool stored, changed;
    uint64_t entry_sp;

    bool receiving;
    struct array_event header;
    uint8_t *copied;
    uint64_t copied_bytes;
};

struct assembler {
    struct log_writer *writer;
    struct catalog *catalog;
    const GArray *entries;
    int64_t origin_ns;
    GHashTable *strands; /* by thread number */
    struct repeats *repeats;
    struct crashes *crashes;
    uint64_t begun, ended;
    uint64_t promised_bytes; /* allocated for arrays, but not yet filled and so not yet taken */
    int64_t latest_ns, longest_ns;
};

static const char *const argument_names[] = {
    [USE_I_ARGS] = "i",
    [USE_T_ARGS] = "t",
    [USE_B_ARGS] = "b",
    [USE_D_ARGS] = "d",
    [USE_DIMENSIONS] = "dimensions",
    [USE_EXTRA] = "extra",
    [USE_INDEXES] = "indexes",
    [USE_MAP] = "map",
};

static const char *const array_losses[MISSING_KINDS] = {
    [MISSING_UNREADABLE] = "arrays that could not be read from the process",
    [MISSING_TOO_LARGE] = "arrays too large to copy",
};

static void lose(struct assembler *assembler, const char *kind, const char *message, int64_t op)
{
    log_writer_add_loss(assembler->writer, &(struct loss){kind, message, 1, op});
}

static void add_bits(struct op *op, const char *name, const struct elements *packed, uint64_t count)
{
    count = MIN(count, packed->bytes * 8);
    g_autofree uint8_t *flags = g_malloc(count);
    for (size_t i = 0; i < count; i++)
        flags[i] = packed->data[i / 8] >> i % 8 & 1;
    op_add_argument(op, name, &(struct elements){dtype_named("bool"), count, flags, count});
}

static void add_argument(struct op *op, const struct array_event *header, enum missing missing,
                         const struct elements *elements)
{
    const char *name =
        header->use < G_N_ELEMENTS(argument_names) ? argument_names[header->use] : NULL;
    if (missing == MISSING_ABSENT)
        return;
    if (missing || !name || !elements->dtype->size ||
        MAX(elements->length, header->bits) > MAX_ARGUMENT_NUMBERS)
        op->partial = true;
    else if (header->bits)
        add_bits(op, name, elements, header->bits);
    else
        op_add_argument(op, name, elements);
}

static enum missing store_content(struct assembler *assembler, const struct array_event *header,
                                  const uint8_t *copied, struct array *array)
{
    int64_t *content = gather_reorders(header, array->layout)
                           ? repeats_content(assembler->repeats, header, array->layout, copied)
                           : &array->content;
    struct elements elements;
    g_autofree void *gathered = NULL;
    enum missing missing =
        *content ? MISSING_NOTHING
                 : gather_elements(header, array->layout, copied, &elements, &gathered);
    if (!*content && !missing)
        *content = log_writer_content(assembler->writer, &elements);
    array->content = *content;
    return missing;
}

/* Ends the array being received, with all its bytes or with the reason why there are none. */
static void end_array(struct assembler *assembler, struct strand *strand, const uint8_t *copied,
                      enum missing missing)
{
    const struct array_event *header = &strand->header;
    struct layout layout;
    bool shaped = header->state < ARRAY_ABSENT && gather_layout(header, &layout);
    if (!shaped && header->state < ARRAY_ABSENT)
        missing = MISSING_UNREADABLE;

    if (header->use != USE_INPUT && header->use != USE_OUTPUT) {
        struct elements elements = {0};
        g_autofree void *gathered = NULL;
        if (shaped && !missing)
            missing = gather_elements(header, &layout, copied, &elements, &gathered);
        add_argument(strand->op, header, missing, &elements);
    } else {
        struct array array = {
            .layout = shaped ? log_writer_layout(assembler->writer, &layout) : NULL,
            .buffer = header->buffer,
            .buffer_bytes = header->buffer_bytes,
            .start = header->start,
        };
        array.missing = missing ?: store_content(assembler, header, copied, &array);
        op_add_array(strand->op, header->use == USE_INPUT ? INPUTS : OUTPUTS, &array);
        if (array_losses[array.missing])
            lose(assembler, LOSS_ARRAYS, array_losses[array.missing], strand->op->id);
    }
    if (strand->copied)
        assembler->promised_bytes -= header->runs * header->run_bytes - strand->copied_bytes;
    g_clear_pointer(&strand->copied, g_free);
    strand->receiving = false;
}

static void abandon_array(struct assembler *assembler, struct strand *strand)
{
    if (strand->receiving) {
        end_array(assembler, strand, NULL, MISSING_LOST);
        strand->op->partial = true;
    }
}

static void store_op(struct assembler *assembler, struct strand *strand)
{
    struct op op = *strand->op;
    op.partial |= !strand->started;
    const struct snapshot *crash = crashes_find(assembler->crashes, op.id);
    g_autofree char *signal = NULL;
    if (op.status == OP_UNFINISHED && crash) {
        op.status = OP_CRASHED;
        op.error = signal = snapshot_signal_text(crash);
    }
    log_writer_add_op(assembler->writer, &op, strand->stored);
    strand->stored = true;
    strand->changed = false;
}

static void end_op(struct assembler *assembler, struct strand *strand)
{
    if (!strand->op)
        return;
    abandon_array(assembler, strand);
    store_op(assembler, strand);
    crashes_end_op(assembler->crashes, strand->op->id, strand->op->status == OP_UNFINISHED);
    if (!strand->op->stack)
        lose(assembler, LOSS_STACKS, "ops whose stack could not be taken", strand->op->id);
    if (strand->op->partial)
        lose(assembler, LOSS_ARRAYS, "ops that lack some of their arguments or arrays",
             strand->op->id);
    g_clear_pointer(&strand->op, op_free);
    assembler->ended++;
}

/* The op did end, but the event that said so found no room. */
static void end_op_unseen(struct assembler *assembler, struct strand *strand)
{
    if (strand->op)
        strand->op->partial = true;
    end_op(assembler, strand);
}

/* The op has not ended, but its thread or the recording has. */
static void leave_op(struct assembler *assembler, struct strand *strand, int64_t now_ns)
{
    const struct op *op = strand->op;
    if (op && strand->started && !strand->paused && !crashes_find(assembler->crashes, op->id) &&
        (int64_t)((uint64_t)now_ns - op->start_ns) / 2 >
            MAX(SURE_HANG_NS / 2, assembler->longest_ns) &&
        !log_writer_has_snapshot(assembler->writer, op->id)) {
        g_autoptr(Snapshot) hang = snapshot_new(&(struct snapshot){
            SNAPSHOT_HANG, op->thread->process->id, op->id, now_ns, op->thread->tid,
            .cut = "for its native stack, record with --hang-after or send oplog-bpf SIGUSR1"});
        log_writer_add_snapshot(assembler->writer, hang);
    }
    end_op(assembler, strand);
}

static struct strand *add_strand(struct assembler *assembler, const struct begin_event *begin)
{
    const struct process *process = catalog_process(assembler->catalog, begin->image);
    if (!process)
        return NULL;
    g_autofree char *bytes = g_strndup(begin->thread_name, sizeof begin->thread_name);
    g_autofree char *name = g_utf8_make_valid(bytes, -1);
    struct strand *strand = g_new0(struct strand, 1);
    strand->thread = (struct thread){begin->event.thread, process, begin->tid, name};
    log_writer_add_thread(assembler->writer, &strand->thread);
    strand->thread.name = NULL;
    g_hash_table_insert(assembler->strands, GUINT_TO_POINTER(begin->event.thread), strand);
    return strand;
}

static void on_begin(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    const struct begin_event *begin = cursor_take(event, sizeof *begin);
    if (!begin || begin->entry >= assembler->entries->len ||
        !(strand = strand ?: add_strand(assembler, begin)))
        return;
    bool again = strand->op && strand->op->id == (int64_t)begin->op;
    if (again) {
        abandon_array(assembler, strand);
        op_free(strand->op);
    } else {
        end_op_unseen(assembler, strand);
    }
    const struct entry *entry = &g_array_index(assembler->entries, struct entry, begin->entry);
    struct op *op = op_new();
    *strand = (struct strand){.thread = strand->thread,
                              .op = op,
                              .stored = again && strand->stored,
                              .changed = true,
                              .entry_sp = begin->entry_sp};
    assembler->begun += !again;

    op->id = (int64_t)begin->op;
    op->thread = &strand->thread;
    op->name = catalog_op_name(assembler->catalog, begin->key)
                   ?: op_names_describe(&entry->spec, begin->key);
    op->entry = entry->name;
    op->status = OP_UNFINISHED;
    op->start_ns = (int64_t)(begin->time_ns - assembler->origin_ns);
    op->has_rng = begin->has_rng;
    memcpy(op->rng, begin->rng, sizeof op->rng);
    op->stack = catalog_stack(assembler->catalog, begin->stack);
    for (size_t i = 0; i < MAX_ENTRY_SCALARS && entry->scalars[i].name; i++) {
        const struct scalar_spec *scalar = &entry->scalars[i];
        const struct dtype *dtype = dtype_named(scalar->dtype);
        const uint8_t *low_bytes = (const uint8_t *)&begin->args[scalar->position];
        op_add_argument(op, scalar->name, &(struct elements){dtype, 1, low_bytes, dtype->size});
    }
}

static void on_array(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    static const enum missing reasons[] = {
        [ARRAY_COPIED] = MISSING_NOTHING,        [ARRAY_OMITTED] = MISSING_OMITTED,
        [ARRAY_UNREADABLE] = MISSING_UNREADABLE, [ARRAY_TOO_LARGE] = MISSING_TOO_LARGE,
        [ARRAY_ON_DEVICE] = MISSING_ON_DEVICE,   [ARRAY_OPAQUE] = MISSING_OPAQUE,
        [ARRAY_ABSENT] = MISSING_ABSENT,         [ARRAY_NO_SHAPE] = MISSING_UNREADABLE,
    };
    abandon_array(assembler, strand);
    const struct array_event *header = cursor_take(event, offsetof(struct array_event, dimensions));
    uint64_t bytes;
    if (!header || header->rank > MAX_RANK || header->state >= G_N_ELEMENTS(reasons) ||
        !cursor_take(event, header->rank * sizeof(struct dimension)) ||
        __builtin_mul_overflow(header->runs, header->run_bytes, &bytes) ||
        bytes > MAX_ARRAY_BYTES) {
        strand->op->partial = true;
        return;
    }
    memcpy(&strand->header, header, event->position);
    strand->copied_bytes = 0;
    strand->receiving = true;
    if (header->state != ARRAY_COPIED || bytes == 0)
        end_array(assembler, strand, NULL, reasons[header->state]);
}

static bool allocate_copy(struct assembler *assembler, struct strand *strand, uint64_t bytes)
{
    strand->copied = room_for(assembler->promised_bytes + bytes) ? g_try_malloc(bytes) : NULL;
    assembler->promised_bytes += strand->copied ? bytes : 0;
    return strand->copied;
}

static void on_data(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    const struct data_event *chunk = cursor_take(event, sizeof *chunk);
    uint64_t expected = strand->header.runs * strand->header.run_bytes;
    if (!strand->receiving || !chunk || !cursor_take(event, chunk->bytes))
        return;
    if (chunk->unreadable || chunk->bytes > expected - strand->copied_bytes) {
        end_array(assembler, strand, NULL, MISSING_UNREADABLE);
    } else if (chunk->bytes == expected) {
        end_array(assembler, strand, chunk->data, MISSING_NOTHING);
    } else if (!strand->copied && !allocate_copy(assembler, strand, expected)) {
        end_array(assembler, strand, NULL, MISSING_TOO_LARGE);
    } else {
        memcpy(strand->copied + strand->copied_bytes, chunk->data, chunk->bytes);
        strand->copied_bytes += chunk->bytes;
        assembler->promised_bytes -= chunk->bytes;
        if (strand->copied_bytes == expected)
            end_array(assembler, strand, strand->copied, MISSING_NOTHING);
    }
}

static void on_start(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    const struct clock_event *clock = cursor_take(event, sizeof *clock);
    if (!clock)
        return;
    abandon_array(assembler, strand);
    strand->started = true;
    strand->paused = clock->ticket;
    strand->op->partial |= clock->partial;
    strand->op->start_ns = assembler->latest_ns = (int64_t)(clock->time_ns - assembler->origin_ns);
}

static void on_error(G_GNUC_UNUSED struct assembler *assembler, struct strand *strand,
                     struct cursor *event)
{
    cursor_take(event, sizeof(struct event));
    gssize bytes = (gssize)cursor_left(event);
    g_free(strand->op->error);
    strand->op->error = g_strstrip(g_utf8_make_valid(cursor_take(event, bytes), bytes));
}

static void on_fault(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    const struct fault_event *fault = cursor_take(event, sizeof *fault);
    if (!fault || (fault->event.thread && !(strand && strand->op)))
        return;
    g_autoptr(GArray) running = assembler_running(assembler);
    crashes_take_fault(assembler->crashes, fault, cursor_take(event, sizeof(struct thread_copy)),
                       fault->event.thread ? strand->op->id : NO_OP, running);
}

static void on_end(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    const struct clock_event *clock = cursor_take(event, sizeof *clock);
    if (!clock)
        return;
    struct op *op = strand->op;
    op->status = clock->failed ? OP_FAILED : OP_OK;
    op->partial |= clock->partial;
    if (!op->error && clock->foreign_throw)
        op->error = g_strdup("threw something that is not a std::exception");
    if (!op->error && clock->status)
        op->error = g_strdup_printf("returned status %d", clock->status);
    if (strand->started) {
        uint64_t wall = clock->time_ns - assembler->origin_ns - op->start_ns;
        op->duration_ns = (int64_t)wall;
        assembler->longest_ns = MAX(assembler->longest_ns, op->duration_ns);
        op->wait_ns = (int64_t)MIN(clock->asleep_ns, MIN(clock->off_cpu_ns, wall));
        op->cpu_ns = (int64_t)(wall - MIN(clock->off_cpu_ns, wall));
    }
    end_op(assembler, strand);
}

static void on_thread_exit(struct assembler *assembler, struct strand *strand, struct cursor *event)
{
    const struct thread_exit_event *exit = cursor_take(event, sizeof *exit);
    if (!exit || !strand)
        return;
    /* exit() frees libnd4j's statics under the ops still running. Their faults then harm nobody. */
    if (exit->wait_status == 0 && strand->op)
        crashes_end_op(assembler->crashes, strand->op->id, false);
    if (exit->wait_status != 0)
        crashes_end_process(assembler->crashes, strand->thread.process);
    if (exit->in_op)
        leave_op(assembler, strand, (int64_t)(exit->time_ns - assembler->origin_ns));
    else
        end_op_unseen(assembler, strand);
    g_hash_table_remove(assembler->strands, GUINT_TO_POINTER(exit->event.thread));
}

static const struct {
    void (*take)(struct assembler *assembler, struct strand *strand, struct cursor *event);
    bool needs_op;
} handlers[EVENT_KINDS] = {
    [EVENT_BEGIN] = {on_begin},       [EVENT_ARRAY] = {on_array, true},
    [EVENT_DATA] = {on_data, true},   [EVENT_START] = {on_start, true},
    [EVENT_ERROR] = {on_error, true}, [EVENT_FAULT] = {on_fault},
    [EVENT_END] = {on_end, true},     [EVENT_THREAD_EXIT] = {on_thread_exit},
};

void assembler_take(struct assembler *assembler, const void *event, size_t size)
{
    struct cursor cursor = cursor_over(event, size), ahead = cursor;
    const struct event *head = cursor_take(&ahead, sizeof *head);
    if (!head || head->kind >= EVENT_KINDS || !handlers[head->kind].take)
        return;
    struct strand *strand = g_hash_table_lookup(assembler->strands, GUINT_TO_POINTER(head->thread));
    if (strand && strand->op)
        strand->changed = true;
    else if (handlers[head->kind].needs_op)
        return;
    handlers[head->kind].take(assembler, strand, &cursor);
}

static void strand_free(gpointer data)
{
    struct strand *strand = data;
    op_free(strand->op);
    g_free(strand->copied);
    g_free(strand);
}

struct assembler *assembler_new(struct log_writer *writer, struct catalog *catalog,
                                const GArray *entries, int64_t origin_ns)
{
    struct assembler assembler = {writer,
                                  catalog,
                                  entries,
                                  origin_ns,
                                  g_hash_table_new_full(NULL, NULL, NULL, strand_free),
                                  repeats_new(),
                                  crashes_new(writer, catalog, origin_ns)};
    return g_memdup2(&assembler, sizeof assembler);
}

void assembler_free(struct assembler *assembler)
{
    g_hash_table_unref(assembler->strands);
    crashes_free(assembler->crashes);
    repeats_free(assembler->repeats);
    g_free(assembler);
}

static void flush_strand(G_GNUC_UNUSED gpointer key, gpointer data, gpointer assembler)
{
    struct strand *strand = data;
    if (strand->op && strand->changed)
        store_op(assembler, strand);
}

void assembler_flush(struct assembler *assembler)
{
    g_hash_table_foreach(assembler->strands, flush_strand, assembler);
}

GArray *assembler_running(const struct assembler *assembler)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct running));
    GHashTableIter each;
    g_hash_table_iter_init(&each, assembler->strands);
    for (struct strand *strand; g_hash_table_iter_next(&each, NULL, (gpointer *)&strand);) {
        if (!strand->op || !strand->started || strand->paused)
            continue;
        struct running running = running_of(strand->op, strand->entry_sp);
        g_array_append_val(all, running);
    }
    return all;
}

const struct op *assembler_op(const struct assembler *assembler, uint32_t thread)
{
    const struct strand *strand = g_hash_table_lookup(assembler->strands, GUINT_TO_POINTER(thread));
    return strand ? strand->op : NULL;
}

int64_t assembler_latest_ns(const struct assembler *assembler)
{
    return assembler->latest_ns;
}

bool assembler_is_settled(const struct assembler *assembler, uint64_t next_op)
{
    return assembler->ended >= next_op;
}

static void finish_strand(G_GNUC_UNUSED gpointer key, gpointer strand, gpointer data)
{
    struct assembler *assembler = data;
    leave_op(assembler, strand, g_get_monotonic_time() * 1000 - assembler->origin_ns);
}

void assembler_finish(struct assembler *assembler, uint64_t next_op)
{
    g_hash_table_foreach(assembler->strands, finish_strand, assembler);
    if (next_op > assembler->begun)
        log_writer_add_loss(assembler->writer,
                            &(struct loss){LOSS_OPS, "ops that ran but are not in the log",
                                           (int64_t)(next_op - assembler->begun), NO_OP});
}
