#include "analysis/align/threads.h"

#include "analysis/align/moves.h"
#include "analysis/align/sequence.h"
#include "analysis/align/similarity.h"
#include "analysis/align/task_match.h"
#include "analysis/compare/arguments.h"

static GPtrArray *split_by_thread(const GPtrArray *pending)
{
    GPtrArray *threads = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_thread = g_hash_table_new(NULL, NULL);
    GPtrArray *ops = NULL;
    for (guint i = 0; i < pending->len; i++) {
        struct op *op = pending->pdata[i];
        if (!ops || ((struct op *)pending->pdata[i - 1])->thread != op->thread)
            ops = g_hash_table_lookup(by_thread, op->thread);
        if (!ops) {
            g_hash_table_insert(by_thread, (gpointer)op->thread, ops = g_ptr_array_new());
            g_ptr_array_add(threads, ops);
        }
        g_ptr_array_add(ops, op);
    }
    return threads;
}

static GArray *as_whole_tasks(const GPtrArray *threads)
{
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(struct task));
    for (guint i = 0; i < threads->len; i++) {
        const GPtrArray *ops = threads->pdata[i];
        g_array_append_vals(
            tasks, &(struct task){.ops = (const struct op *const *)ops->pdata, .count = ops->len},
            1);
    }
    return tasks;
}

static bool continues(const struct span *span, int run, const struct task *task)
{
    return task ? task->follows && span->ops[run] + span->counts[run] == task->ops
                : span->counts[run] == 0;
}

/* Either task may be NULL. */
static void add_pair(GArray *pairs, const struct task *a, const struct task *b)
{
    const struct task *tasks[RUNS] = {a, b};
    struct span *last =
        pairs->len ? &g_array_index(pairs, struct stream_pair, pairs->len - 1).span : NULL;
    if (!last || !continues(last, A, a) || !continues(last, B, b)) {
        g_array_set_size(pairs, pairs->len + 1);
        last = &g_array_index(pairs, struct stream_pair, pairs->len - 1).span;
    }
    for (int run = A; run < RUNS; run++) {
        if (!tasks[run])
            continue;
        last->ops[run] = last->ops[run] ?: tasks[run]->ops;
        last->counts[run] += tasks[run]->count;
    }
}

static GArray *pair_tasks(GArray *const tasks[RUNS], GHashTable *known)
{
    GArray *pairs = g_array_new(FALSE, TRUE, sizeof(struct stream_pair));
    const struct task *a = (struct task *)tasks[A]->data, *b = (struct task *)tasks[B]->data;
    if (tasks[A]->len == 1 && tasks[B]->len == 1) {
        add_pair(pairs, a, b);
        return pairs;
    }
    g_autofree int *partners = partners_find(tasks, known);
    g_autofree bool *taken = g_new0(bool, tasks[B]->len + 1);
    for (guint i = 0; i < tasks[A]->len; i++) {
        add_pair(pairs, &a[i], partners[i] == NO_PARTNER ? NULL : &b[partners[i]]);
        if (partners[i] != NO_PARTNER)
            taken[partners[i]] = true;
    }
    for (guint i = 0; i < tasks[B]->len; i++)
        if (!taken[i])
            add_pair(pairs, NULL, &b[i]);
    return pairs;
}

static struct streams align(GArray *const tasks[RUNS], GHashTable *partners)
{
    struct streams streams = {.pairs = pair_tasks(tasks, partners),
                              .are_tasks = !partners,
                              .steps = g_array_new(FALSE, FALSE, sizeof(struct step))};
    for (guint i = 0; i < streams.pairs->len; i++) {
        struct stream_pair *pair = &g_array_index(streams.pairs, struct stream_pair, i);
        pair->first_step = streams.steps->len;
        sequence_align(&pair->span, streams.steps);
        pair->steps = streams.steps->len - pair->first_step;
    }
    moves_pair(&streams);
    return streams;
}

static bool are_given_the_same(const struct op *const ops[RUNS])
{
    size_t index;
    const char *argument = arguments_first_difference(ops, &index);
    return !(argument && arguments_both_have(ops, argument, index)) &&
           similarity_of_side(ops[A], ops[B], INPUTS) <= SURELY_NEAR;
}

/* Two ops out of order are better than two with other inputs, and those than two left alone. */
static int64_t count_misfits(const GArray *steps)
{
    int64_t misfits = 0;
    for (guint i = 0; i < steps->len; i++) {
        const struct step *step = &g_array_index(steps, struct step, i);
        if (moves_is_echo(step))
            continue;
        misfits += !step_is_pair(step) ? 3 : are_given_the_same(step->ops) ? step->moved : 4;
    }
    return misfits;
}

static void clear(struct streams *streams)
{
    g_clear_pointer(&streams->pairs, g_array_unref);
    g_clear_pointer(&streams->steps, g_array_unref);
}

/* Threads that share out work do not get just as much of it each time. */
static bool have_own_work(const struct streams *streams)
{
    for (guint i = 0; i < streams->pairs->len; i++) {
        const struct span *span = &g_array_index(streams->pairs, struct stream_pair, i).span;
        if (span->counts[A] != span->counts[B])
            return false;
    }
    return true;
}

static void try_tasks(GPtrArray *const threads[RUNS], struct streams *best)
{
    if (!tasks_may_be_in(threads[A]) && !tasks_may_be_in(threads[B]))
        return;
    g_autoptr(GArray) a = g_array_new(FALSE, FALSE, sizeof(struct task));
    g_autoptr(GArray) b = g_array_new(FALSE, FALSE, sizeof(struct task));
    GArray *tasks[RUNS] = {a, b};
    tasks_cut(threads, !have_own_work(best), tasks);
    int64_t misfits =
        a->len > threads[A]->len || b->len > threads[B]->len ? count_misfits(best->steps) : 0;
    if (!misfits)
        return;
    struct streams other = align(tasks, NULL);
    bool is_better = count_misfits(other.steps) < misfits;
    clear(is_better ? best : &other);
    if (is_better)
        *best = other;
}

struct streams *streams_new(struct loaded_run *const runs[RUNS], GHashTable *partners)
{
    GPtrArray *threads[RUNS] = {split_by_thread(runs[A]->pending),
                                split_by_thread(runs[B]->pending)};
    g_autoptr(GArray) a = as_whole_tasks(threads[A]);
    g_autoptr(GArray) b = as_whole_tasks(threads[B]);
    struct streams streams = align((GArray *[]){a, b}, partners);
    try_tasks(threads, &streams);
    memcpy(streams.threads, threads, sizeof threads);
    return g_memdup2(&streams, sizeof streams);
}

void streams_free(struct streams *streams)
{
    clear(streams);
    g_ptr_array_unref(streams->threads[A]);
    g_ptr_array_unref(streams->threads[B]);
    g_free(streams);
}
