#include "analysis/align/tasks.h"

#include <string.h>

/* The methods from which the JDK's pools, and so Spark's and Scala's, run a task; and its threads.
 */
static const struct runner {
    const char *class_name, *method;
    bool is_pool;
} runners[] = {
    {"java.util.concurrent.ThreadPoolExecutor", "runWorker", true},
    {"java.util.concurrent.ForkJoinTask", "doExec", true},
    {"java.lang.Thread", "run", false},
    {"java.lang.VirtualThread", "run", false},
};

static const char *const runtimes[] = {"java.", "jdk.", "scala.", "kotlin.", "org.apache.spark."};

/* What the ops of all tasks that start in one method share. */
struct kind {
    const struct stack *example;
    int entry;  /* the depth of that method in it */
    int shared; /* how many frames from there inward are always the same */
};

/* Where in a task a stack is. */
struct position {
    struct kind *kind; /* NULL outside any task */
    int entry;
    guint frames; /* a hash of those inside its task, or of all if it is in none */
};

/*
 * A point in the program between ops. What follows one place and what precedes another are the same
 * seam once a thread has gone from the first to the second. All of a seam is cut or none of it, so
 * a task is cut from its neighbours whichever they are.
 */
struct seam {
    struct seam *joined; /* NULL in the one that stands for all that were joined */
    bool is_cut;
};

/* An op of one name with one stack. */
struct place {
    struct seam before, after;
};

struct cutter {
    GHashTable *positions; /* by stack */
    GHashTable *kinds;     /* by a frame with no line */
    GHashTable *places;    /* by a hash, and shared by both runs */
    bool plain_too;
};

static const struct runner *runner_at(const struct frame *frame)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runners); i++)
        if (g_str_equal(frame->method, runners[i].method) &&
            g_str_equal(frame->class_name, runners[i].class_name))
            return &runners[i];
    return NULL;
}

static bool is_runtime(const struct frame *frame)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++)
        if (g_str_has_prefix(frame->class_name, runtimes[i]))
            return true;
    return false;
}

/* The depth of the task's own outermost frame, or NO_FRAME. */
static int entry_of(const struct stack *stack, bool plain_too)
{
    int entry = NO_FRAME;
    const struct frame *frame;
    for (int depth = 0; (frame = stack_frame(stack, depth)); depth++) {
        const struct runner *runner = runner_at(frame);
        if (runner)
            return runner->is_pool || plain_too ? entry : NO_FRAME;
        entry = is_runtime(frame) ? entry : depth;
    }
    /* A subclass of Thread has no runner below its own run(), which may well be a worker's loop. */
    return plain_too && entry != NO_FRAME && !stack->cut &&
                   g_str_equal(stack_frame(stack, entry)->method, "run")
               ? entry
               : NO_FRAME;
}

static struct kind *join_kind(struct cutter *cutter, const struct stack *stack, int entry)
{
    struct frame method = *stack_frame(stack, entry);
    method.line = 0;
    struct kind *kind = g_hash_table_lookup(cutter->kinds, &method);
    if (!kind) {
        kind = g_memdup2(&(struct kind){stack, entry, entry + 1}, sizeof *kind);
        g_hash_table_insert(cutter->kinds, g_memdup2(&method, sizeof method), kind);
    }
    int same = 0;
    while (same < MIN(kind->shared, entry + 1) &&
           frame_equal(stack_frame(stack, entry - same),
                       stack_frame(kind->example, kind->entry - same)))
        same++;
    kind->shared = same;
    return kind;
}

static const struct position *position_of(struct cutter *cutter, const struct op *op)
{
    struct position *position = g_hash_table_lookup(cutter->positions, op->stack);
    if (position)
        return position;
    position = g_new0(struct position, 1);
    position->entry = entry_of(op->stack, cutter->plain_too);
    if (position->entry != NO_FRAME)
        position->kind = join_kind(cutter, op->stack, position->entry);
    for (int depth = 0; position->kind ? depth <= position->entry : !!stack_frame(op->stack, depth);
         depth++)
        position->frames = position->frames * 31 + frame_hash(stack_frame(op->stack, depth));
    g_hash_table_insert(cutter->positions, (gpointer)op->stack, position);
    return position;
}

static struct place *place_of(struct cutter *cutter, const struct op *op)
{
    gpointer key = GSIZE_TO_POINTER((gsize)position_of(cutter, op)->frames << 32 ^ (gsize)op->name);
    struct place *place = g_hash_table_lookup(cutter->places, key);
    if (!place)
        g_hash_table_insert(cutter->places, key, place = g_new0(struct place, 1));
    return place;
}

static struct seam *whole_seam(struct seam *seam)
{
    for (; seam->joined; seam = seam->joined)
        seam->joined = seam->joined->joined ?: seam->joined;
    return seam;
}

/* Whether the outermost method in which tasks of their kind do several things has started over. */
static bool goes_back(const struct op *before, const struct position *from, const struct op *op,
                      const struct position *to)
{
    const struct frame *a = stack_frame(before->stack, from->entry - to->kind->shared),
                       *b = stack_frame(op->stack, to->entry - to->kind->shared);
    return a && b && a->class_name == b->class_name && a->method == b->method && b->line < a->line;
}

static bool may_begin(struct cutter *cutter, const struct op *before, const struct op *op)
{
    const struct position *from = position_of(cutter, before), *to = position_of(cutter, op);
    return from->kind != to->kind || (to->kind && goes_back(before, from, op, to));
}

static void find_kinds(struct cutter *cutter, const GPtrArray *thread)
{
    for (guint i = 0; i < thread->len; i++)
        position_of(cutter, thread->pdata[i]);
}

static void find_seams(struct cutter *cutter, const GPtrArray *thread)
{
    const struct op *const *ops = (const struct op *const *)thread->pdata;
    struct place *place = place_of(cutter, ops[0]);
    whole_seam(&place->before)->is_cut |= position_of(cutter, ops[0])->kind != NULL;
    for (guint i = 1; i < thread->len; i++) {
        struct seam *earlier = whole_seam(&place->after);
        place = place_of(cutter, ops[i]);
        struct seam *later = whole_seam(&place->before);
        earlier->is_cut |= later->is_cut || may_begin(cutter, ops[i - 1], ops[i]);
        if (later != earlier)
            later->joined = earlier;
    }
}

static bool begins_task(struct cutter *cutter, const struct op *op)
{
    return whole_seam(&place_of(cutter, op)->before)->is_cut;
}

static void cut(struct cutter *cutter, const GPtrArray *thread, GArray *tasks)
{
    const struct op *const *ops = (const struct op *const *)thread->pdata;
    for (guint first = 0, end; first < thread->len; first = end) {
        for (end = first + 1; end < thread->len && !begins_task(cutter, ops[end]);)
            end++;
        g_array_append_vals(tasks, &(struct task){ops + first, end - first, first > 0}, 1);
    }
}

bool tasks_may_be_in(const GPtrArray *threads)
{
    for (guint i = 0; i < threads->len; i++) {
        const struct op *first = ((const GPtrArray *)threads->pdata[i])->pdata[0];
        const struct stack *stack = first->stack;
        if (!stack || stack->cut || !stack->frames->len ||
            !g_str_equal(stack_frame(stack, (int)stack->frames->len - 1)->method, "main"))
            return true;
    }
    return false;
}

void tasks_cut(GPtrArray *const threads[RUNS], bool plain_too, GArray *tasks[RUNS])
{
    g_autoptr(GHashTable) positions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct cutter cutter = {positions, NULL, places, plain_too};
    /* Each run has its own kinds, since lines move between releases. */
    GHashTable *kinds[RUNS];
    for (int run = A; run < RUNS; run++) {
        cutter.kinds = kinds[run] = g_hash_table_new_full(frame_hash, frame_equal, g_free, g_free);
        for (guint i = 0; i < threads[run]->len; i++)
            find_kinds(&cutter, threads[run]->pdata[i]);
        for (guint i = 0; i < threads[run]->len; i++)
            find_seams(&cutter, threads[run]->pdata[i]);
    }
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < threads[run]->len; i++)
            cut(&cutter, threads[run]->pdata[i], tasks[run]);
        g_hash_table_unref(kinds[run]);
    }
}
