#include "analysis/align/task_match.h"

#include "analysis/align/similarity.h"
#include "analysis/ops/semantics.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLES = 32, /* ops of a task's opening, and as many from all along it */
    SLACK = 4,
    MOST_DIGITS = 5,
    SURE_DIGITS = 3,
    WINDOW = 64,    /* of B's earliest tasks that are still free, which are all tried */
    RARE_INPUT = 8, /* tasks that open with it */
};

struct matching {
    GArray *const *tasks;
    int *partners;
    bool *taken;          /* B's */
    GArray *order[RUNS];  /* indexes, by first op */
    GQueue *free;         /* B's, in that order; some at its head may be taken by now */
    GHashTable *by_input; /* lists of B's */
};

static const struct task *task_at(const struct matching *matching, int run, int index)
{
    return &g_array_index(matching->tasks[run], struct task, index);
}

static gint by_first_op(gconstpointer first, gconstpointer second, gpointer tasks)
{
    int64_t a = g_array_index((GArray *)tasks, struct task, *(const int *)first).ops[0]->id,
            b = g_array_index((GArray *)tasks, struct task, *(const int *)second).ops[0]->id;
    return (a > b) - (a < b);
}

static GArray *order_of(GArray *tasks)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)tasks->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_first_op, tasks);
    return order;
}

static void pair(struct matching *matching, int a, int b)
{
    matching->partners[a] = b;
    matching->taken[b] = true;
}

/* The task that follows, on its thread, the partner of the one that `a` follows; if it is free. */
static int successor(const struct matching *matching, int a)
{
    int before = task_at(matching, A, a)->follows ? matching->partners[a - 1] : NO_PARTNER;
    return before != NO_PARTNER && before + 1 < (int)matching->tasks[B]->len &&
                   task_at(matching, B, before + 1)->follows && !matching->taken[before + 1]
               ? before + 1
               : NO_PARTNER;
}

static gsize bits_of(const struct array *array)
{
    const struct fingerprint *fingerprint = array->fingerprint;
    gsize bits = 0;
    if (fingerprint)
        memcpy(&bits, &fingerprint->hash, sizeof bits);
    return bits;
}

static gsize mix(gsize hash, gsize word)
{
    return hash * 1000003 + word;
}

static gsize hash_arguments(const struct op *op)
{
    gsize hash = semantics_draws(op) ? mix(op->rng[0], op->rng[1]) : 0;
    for (guint i = 0; op->arguments && i < op->arguments->len; i++)
        hash = mix(hash, g_bytes_hash(g_array_index(op->arguments, struct argument, i).data));
    return hash;
}

/* A hash of all that it did, from its inputs to its results. */
static gpointer work_of(const struct task *task, bool with_arguments)
{
    gsize work = 0;
    for (const struct op *const *op = task->ops; op < task->ops + task->count; op++) {
        work = mix(mix(work, loaded(*op)->key), with_arguments ? hash_arguments(*op) : 0);
        for (unsigned i = 0; i < (*op)->counts[INPUTS]; i++)
            if (semantics_reading(*op, i) == READS)
                work = mix(work, bits_of(&(*op)->arrays[INPUTS][i]));
        for (unsigned i = 0; i < (*op)->counts[OUTPUTS] && semantics_writes(*op); i++)
            work = mix(work, bits_of(&(*op)->arrays[OUTPUTS][i]));
    }
    return GSIZE_TO_POINTER(work);
}

static GQueue *list_in(GHashTable *lists, gpointer key)
{
    GQueue *list = g_hash_table_lookup(lists, key);
    if (!list)
        g_hash_table_insert(lists, key, list = g_queue_new());
    return list;
}

static GHashTable *lists_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
}

static void pair_equals(struct matching *matching, bool with_arguments)
{
    g_autoptr(GHashTable) waiting = lists_new();
    g_autofree gpointer *works = g_new(gpointer, matching->tasks[B]->len + 1);
    for (guint i = 0; i < matching->order[B]->len; i++) {
        int b = g_array_index(matching->order[B], int, i);
        works[b] = NULL;
        if (matching->taken[b])
            continue;
        works[b] = work_of(task_at(matching, B, b), with_arguments);
        g_queue_push_tail(list_in(waiting, works[b]), GINT_TO_POINTER(b));
    }
    for (guint i = 0; i < matching->order[A]->len; i++) {
        int a = g_array_index(matching->order[A], int, i), b = successor(matching, a);
        if (matching->partners[a] != NO_PARTNER)
            continue;
        gpointer work = work_of(task_at(matching, A, a), with_arguments);
        GQueue *equals = g_hash_table_lookup(waiting, work);
        while (equals && equals->length &&
               (b == NO_PARTNER || works[b] != work || matching->taken[b]))
            b = GPOINTER_TO_INT(g_queue_pop_head(equals));
        if (b != NO_PARTNER && works[b] == work && !matching->taken[b])
            pair(matching, a, b);
    }
}

/* 0 if no op near `b_at` has its name, and else 1 and the digits that it shares with the best. */
static double score_op(const struct op *op, const struct task *b, guint b_at)
{
    double least = INFINITY;
    for (guint j = MAX(b_at, SLACK) - SLACK; j < MIN(b->count, b_at + SLACK + 1) && least > 0; j++)
        if (op->name == b->ops[j]->name)
            least = fmin(least, fmin(similarity_of_ops(op, b->ops[j]), 1));
    return isinf(least) ? 0 : 1 + fmin(-log10(least), MOST_DIGITS);
}

/* The mean over some of its ops. */
static double score(const struct task *a, const struct task *b)
{
    guint samples = MIN(a->count, SAMPLES);
    double total = 0;
    for (guint i = 0; i < samples; i++) {
        guint64 along = (guint64)i * a->count / samples;
        total +=
            score_op(a->ops[i], b, i) + score_op(a->ops[along], b, along * b->count / a->count);
    }
    return total / (2 * samples);
}

static void visit_inputs(struct matching *matching, int run, int index,
                         void (*visit)(GQueue *tasks, gpointer data), gpointer data)
{
    const struct task *task = task_at(matching, run, index);
    for (const struct op *const *op = task->ops; op < task->ops + MIN(task->count, SLACK); op++)
        for (unsigned i = 0; i < MIN((*op)->counts[INPUTS], SLACK); i++)
            visit(list_in(matching->by_input, GSIZE_TO_POINTER(bits_of(&(*op)->arrays[INPUTS][i]))),
                  data);
}

static void note_reader(GQueue *tasks, gpointer index)
{
    if (!tasks->length || (tasks->length <= RARE_INPUT && g_queue_peek_tail(tasks) != index))
        g_queue_push_tail(tasks, index);
}

static void add_readers(GQueue *tasks, gpointer candidates)
{
    for (const GList *task = tasks->head; task && tasks->length <= RARE_INPUT; task = task->next)
        g_array_append_vals(candidates, &(int){GPOINTER_TO_INT(task->data)}, 1);
}

/* Its successor, those that open with the same rare input, and the earliest that are free. */
static void list_candidates(struct matching *matching, int a, GArray *candidates)
{
    int next = successor(matching, a);
    if (next != NO_PARTNER)
        g_array_append_val(candidates, next);
    visit_inputs(matching, A, a, add_readers, candidates);
    int count = 0;
    for (GList *link = matching->free->head, *after; link && count < WINDOW; link = after) {
        after = link->next;
        int b = GPOINTER_TO_INT(link->data);
        if (matching->taken[b])
            g_queue_delete_link(matching->free, link);
        else
            g_array_append_val(candidates, b);
        count += !matching->taken[b];
    }
}

/* Its successor has half a digit's start, and a thread of the same name a hair's. */
static void pair_best(struct matching *matching, int a, double least)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(int));
    list_candidates(matching, a, candidates);
    const struct task *task = task_at(matching, A, a);
    int best = NO_PARTNER, next = successor(matching, a);
    double most = 0;
    for (guint i = 0; i < candidates->len && most <= 1 + MOST_DIGITS; i++) {
        int b = g_array_index(candidates, int, i);
        const struct task *other = task_at(matching, B, b);
        double points = matching->taken[b] ? -1 : score(task, other);
        if (points < least)
            continue;
        points +=
            (b == next) * 0.5 + (task->ops[0]->thread->name == other->ops[0]->thread->name) * 1e-3;
        if (best == NO_PARTNER || points > most) {
            best = b;
            most = points;
        }
    }
    if (best != NO_PARTNER)
        pair(matching, a, best);
}

/* The nearest go first, so that one that has changed takes no other's partner. */
static void pair_alike(struct matching *matching)
{
    static const double rounds[] = {MOST_DIGITS + 0.5, SURE_DIGITS + 1, 0};
    for (guint i = 0; i < matching->order[B]->len; i++) {
        int b = g_array_index(matching->order[B], int, i);
        if (matching->taken[b])
            continue;
        g_queue_push_tail(matching->free, GINT_TO_POINTER(b));
        visit_inputs(matching, B, b, note_reader, GINT_TO_POINTER(b));
    }
    for (size_t round = 0; round < G_N_ELEMENTS(rounds); round++)
        for (guint i = 0; i < matching->order[A]->len; i++)
            if (matching->partners[g_array_index(matching->order[A], int, i)] == NO_PARTNER)
                pair_best(matching, g_array_index(matching->order[A], int, i), rounds[round]);
}

static void pair_known(struct matching *matching, GHashTable *known)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* of B's, from 1, by thread */
    for (int b = 0; b < (int)matching->tasks[B]->len; b++)
        g_hash_table_insert(numbers, (gpointer)task_at(matching, B, b)->ops[0]->thread,
                            GINT_TO_POINTER(b + 1));
    for (int a = 0; a < (int)matching->tasks[A]->len; a++) {
        gpointer partner = g_hash_table_lookup(known, task_at(matching, A, a)->ops[0]->thread);
        int b = GPOINTER_TO_INT(g_hash_table_lookup(numbers, partner)) - 1;
        if (b >= 0 && !matching->taken[b])
            pair(matching, a, b);
    }
}

int *partners_find(GArray *const tasks[RUNS], GHashTable *known)
{
    g_autofree bool *taken = g_new0(bool, tasks[B]->len + 1);
    g_autoptr(GArray) a_order = order_of(tasks[A]);
    g_autoptr(GArray) b_order = order_of(tasks[B]);
    g_autoptr(GQueue) free_tasks = g_queue_new();
    g_autoptr(GHashTable) by_input = lists_new();
    struct matching matching = {
        tasks, g_new(int, tasks[A]->len + 1), taken, {a_order, b_order}, free_tasks, by_input};
    for (guint i = 0; i < tasks[A]->len; i++)
        matching.partners[i] = NO_PARTNER;
    if (known)
        pair_known(&matching, known);
    pair_equals(&matching, true);
    /* Releases add arguments with their old defaults. */
    pair_equals(&matching, false);
    pair_alike(&matching);
    return matching.partners;
}
