#include "analysis/streams.h"

#include "analysis/likeness.h"

#include <math.h>

enum {
    OPENING_OPS = 64,
    /* Threads whose openings are not bit for bit the same are scored in batches of this many. */
    BATCH = 128,
};

static GPtrArray *split_by_thread(const struct trace *trace)
{
    GPtrArray *streams = g_ptr_array_new();
    g_autoptr(GHashTable) by_thread = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < trace->unbroken; i++) {
        struct op *op = trace->ops->pdata[i];
        GPtrArray *stream = g_hash_table_lookup(by_thread, op->thread);
        if (!stream) {
            g_hash_table_insert(by_thread, (gpointer)op->thread, stream = g_ptr_array_new());
            g_ptr_array_add(streams, stream);
        }
        g_ptr_array_add(stream, op);
    }
    return streams;
}

/* A hash of all that a thread did, results included. */
static gpointer work_of(const struct trace *trace, const GPtrArray *stream)
{
    gsize work = 0;
    for (guint i = 0; i < stream->len; i++) {
        const struct op *op = stream->pdata[i];
        const struct fingerprint *result =
            op->counts[OUTPUTS] ? trace_fingerprint(trace, op->arrays[OUTPUTS]) : NULL;
        gsize bits = 0;
        if (result)
            memcpy(&bits, &result->hash, sizeof bits);
        work = work * 1000003 + likeness_key(op) + bits;
    }
    return GSIZE_TO_POINTER(work);
}

static void add_pair(GArray *pairs, GPtrArray *a, GPtrArray *b)
{
    g_array_append_vals(pairs,
                        &(struct stream_pair){{a ?: g_ptr_array_new(), b ?: g_ptr_array_new()}}, 1);
}

/* Pairs the threads that did the very same, and leaves the rest in the lists. */
static void pair_equals(struct trace *const traces[RUNS], GPtrArray *streams[RUNS], GArray *pairs)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < streams[B]->len; i++) {
        gpointer work = work_of(traces[B], streams[B]->pdata[i]);
        if (!g_hash_table_contains(waiting, work))
            g_hash_table_insert(waiting, work, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, work), &streams[B]->pdata[i]);
    }
    for (guint i = 0; i < streams[A]->len; i++) {
        GQueue *equals = g_hash_table_lookup(waiting, work_of(traces[A], streams[A]->pdata[i]));
        gpointer *partner = equals ? g_queue_pop_head(equals) : NULL;
        if (partner)
            add_pair(pairs, g_steal_pointer(&streams[A]->pdata[i]), g_steal_pointer(partner));
    }
    for (int run = A; run < RUNS; run++) {
        guint kept = 0;
        for (guint i = 0; i < streams[run]->len; i++)
            if (streams[run]->pdata[i])
                streams[run]->pdata[kept++] = streams[run]->pdata[i];
        g_ptr_array_set_size(streams[run], (gint)kept);
    }
}

/* Each opening op scores by how many digits it shares with the best of those near it. */
static double score(struct trace *const traces[RUNS], const GPtrArray *a, const GPtrArray *b)
{
    enum { SLACK = 4, MOST_DIGITS = 5 };
    const struct op *a_first = a->pdata[0], *b_first = b->pdata[0];
    double total = a_first->thread->name == b_first->thread->name ? 0.5 : 0;
    for (guint i = 0; i < MIN(a->len, OPENING_OPS); i++) {
        double best = 0;
        for (guint j = MAX(i, SLACK) - SLACK; j < MIN(b->len, i + SLACK + 1); j++) {
            const struct op *x = a->pdata[i], *y = b->pdata[j];
            if (x->name == y->name)
                best = fmax(best, 1 + CLAMP(-log10(likeness_of_ops(traces, x, y)), 0, MOST_DIGITS));
        }
        total += best;
    }
    return total;
}

struct candidate {
    double score;
    guint a, b;
};

static int best_first(gconstpointer first, gconstpointer second)
{
    const struct candidate *x = first, *y = second;
    return (x->score < y->score) - (x->score > y->score);
}

static void pair_alike(struct trace *const traces[RUNS], GPtrArray *streams[RUNS], guint first,
                       GArray *pairs)
{
    gpointer *a = streams[A]->pdata, *b = streams[B]->pdata;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (guint i = first; i < MIN(streams[A]->len, first + BATCH); i++)
        for (guint j = first; j < MIN(streams[B]->len, first + BATCH); j++)
            g_array_append_vals(candidates, &(struct candidate){score(traces, a[i], b[j]), i, j},
                                1);
    g_array_sort(candidates, best_first);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *next = &g_array_index(candidates, struct candidate, i);
        if (a[next->a] && b[next->b])
            add_pair(pairs, g_steal_pointer(&a[next->a]), g_steal_pointer(&b[next->b]));
    }
}

static void stream_pair_clear(gpointer data)
{
    struct stream_pair *pair = data;
    g_ptr_array_unref(pair->ops[A]);
    g_ptr_array_unref(pair->ops[B]);
}

GArray *streams_pair(struct trace *const traces[RUNS])
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct stream_pair));
    g_array_set_clear_func(pairs, stream_pair_clear);
    g_autoptr(GPtrArray) a = split_by_thread(traces[A]);
    g_autoptr(GPtrArray) b = split_by_thread(traces[B]);
    GPtrArray *streams[RUNS] = {a, b};
    if (a->len > 1 || b->len > 1)
        pair_equals(traces, streams, pairs);
    for (guint first = 0; first < MIN(a->len, b->len); first += BATCH)
        pair_alike(traces, streams, first, pairs);
    for (int run = A; run < RUNS; run++)
        for (guint i = 0; i < streams[run]->len; i++)
            if (streams[run]->pdata[i])
                add_pair(pairs, run == A ? a->pdata[i] : NULL, run == B ? b->pdata[i] : NULL);
    return pairs;
}
