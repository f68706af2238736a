#include "analysis/align.h"

static const struct op *op_at(const GPtrArray *stream, guint index)
{
    return stream && index < stream->len ? stream->pdata[index] : NULL;
}

/* Whether an op that is not in the log did not run. */
static bool is_whole(const struct trace *trace)
{
    const struct run *run = log_reader_run(trace->reader);
    for (guint i = 0; i < run->losses->len; i++) {
        const char *kind = g_array_index(run->losses, struct loss, i).kind;
        if (g_str_equal(kind, LOSS_OPS) || g_str_equal(kind, LOSS_PROCESS))
            return false;
    }
    return !run_cut_short(run) && trace->first_gap == INT64_MAX;
}

static void pair_ops(struct trace *const traces[RUNS], const GPtrArray *a, const GPtrArray *b,
                     GArray *pairs)
{
    for (guint i = 0; op_at(a, i) || op_at(b, i); i++) {
        struct pair pair = {{op_at(a, i), op_at(b, i)}};
        for (int run = A; run < RUNS; run++)
            if (pair.ops[run] ? pair.ops[run]->id > traces[run]->first_gap : !is_whole(traces[run]))
                return;
        g_array_append_val(pairs, pair);
        if (!pair.ops[A] || !pair.ops[B] || pair.ops[A]->name != pair.ops[B]->name)
            return;
    }
}

static const char *thread_name(const GPtrArray *stream)
{
    return op_at(stream, 0)->thread->name;
}

static int by_time(gconstpointer first, gconstpointer second)
{
    const struct op *const *a = ((const struct pair *)first)->ops;
    const struct op *const *b = ((const struct pair *)second)->ops;
    int64_t a_id = (a[A] ?: a[B])->id, b_id = (b[A] ?: b[B])->id;
    return (a_id > b_id) - (a_id < b_id);
}

GArray *align(struct trace *const traces[RUNS])
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
    g_autoptr(GPtrArray) unnamed = g_ptr_array_new();
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_ptr_array_extend(left, traces[B]->streams, NULL, NULL);
    for (guint i = 0; i < traces[A]->streams->len; i++) {
        GPtrArray *stream = traces[A]->streams->pdata[i];
        guint match = 0;
        while (match < left->len && thread_name(left->pdata[match]) != thread_name(stream))
            match++;
        if (match < left->len)
            pair_ops(traces, stream, g_ptr_array_steal_index(left, match), pairs);
        else
            g_ptr_array_add(unnamed, stream);
    }
    for (guint i = 0; i < MAX(unnamed->len, left->len); i++)
        pair_ops(traces, i < unnamed->len ? unnamed->pdata[i] : NULL,
                 i < left->len ? left->pdata[i] : NULL, pairs);
    g_array_sort(pairs, by_time);
    return pairs;
}
