#include "analysis/align/alignment.h"

static struct step *step_at(const GArray *steps, guint index)
{
    return &g_array_index(steps, struct step, index);
}

/* One pair, or one whole stretch. Blocks are what is put in order. */
struct block {
    int64_t time; /* the id in A of its first op, or of the last op before it */
    guint first, count;
    bool last, is_alone;
};

static int by_time(gconstpointer first, gconstpointer second)
{
    const struct block *a = first, *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

static void add_blocks(struct trace *const traces[RUNS], const GArray *steps,
                       const struct stream_pair *pair, GArray *blocks)
{
    guint first = pair->first_step, end = first + pair->steps;
    int64_t time = first < end ? step_op(step_at(steps, first))->id : 0;
    for (guint next = first; next < end;) {
        struct block block = {.first = next++};
        const struct step *step = step_at(steps, block.first);
        while (!step_is_pair(step) && next < end && !step_is_pair(step_at(steps, next)))
            next++;
        block.time = time = step->ops[A] ? step->ops[A]->id : time;
        block.count = next - block.first;
        block.last = next == end;
        block.is_alone = block.last && block.first == first;

        bool partners_lost = false;
        for (guint i = block.first; block.last && i < next; i++)
            for (int run = A; run < RUNS; run++)
                partners_lost |= !step_at(steps, i)->ops[run] && !trace_is_whole(traces[run]);
        if (!partners_lost)
            g_array_append_val(blocks, block);
    }
}

static void append_block(struct alignment *alignment, const GArray *steps,
                         const struct block *block)
{
    bool is_stretch = !step_is_pair(step_at(steps, block->first));
    if (is_stretch)
        g_array_append_vals(
            alignment->stretches,
            &(struct stretch){alignment->steps->len, block->count, block->last, block->is_alone},
            1);
    for (guint i = 0; i < block->count; i++) {
        struct step step = *step_at(steps, block->first + i);
        step.stretch = is_stretch ? alignment->stretches->len : 0;
        g_array_append_val(alignment->steps, step);
        for (int run = A; run < RUNS; run++)
            if (step.ops[run])
                alignment->step_of[run][trace_index(alignment->traces[run], step.ops[run]->id)] =
                    alignment->steps->len;
    }
}

static bool are_between_releases(struct trace *const traces[RUNS])
{
    const char *release = NULL;
    bool differ = traces[A]->is_imported;
    for (int run = A; run < RUNS; run++) {
        const GPtrArray *processes = log_reader_run(traces[run]->reader)->processes;
        for (guint i = 0; i < processes->len; i++) {
            const char *own = ((const struct process *)processes->pdata[i])->release;
            differ |= release && own != release;
            release = own;
        }
    }
    return differ;
}

struct alignment *alignment_new(struct trace *const traces[RUNS])
{
    struct streams *streams = streams_new(traces);
    g_autoptr(GArray) steps = g_steal_pointer(&streams->steps);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    for (guint i = 0; i < streams->pairs->len; i++)
        add_blocks(traces, steps, &g_array_index(streams->pairs, struct stream_pair, i), blocks);
    if (streams->pairs->len > 1)
        g_array_sort(blocks, by_time);

    struct alignment *alignment = g_new(struct alignment, 1);
    *alignment = (struct alignment){
        g_array_sized_new(FALSE, FALSE, sizeof(struct step), steps->len),
        g_array_new(FALSE, FALSE, sizeof(struct stretch)),
        {g_new0(guint, traces[A]->unbroken), g_new0(guint, traces[B]->unbroken)},
        {traces[A], traces[B]},
        streams,
        are_between_releases(traces),
    };
    for (guint i = 0; i < blocks->len; i++)
        append_block(alignment, steps, &g_array_index(blocks, struct block, i));
    return alignment;
}

void alignment_free(struct alignment *alignment)
{
    g_array_unref(alignment->steps);
    g_array_unref(alignment->stretches);
    g_free(alignment->step_of[A]);
    g_free(alignment->step_of[B]);
    streams_free(alignment->streams);
    g_free(alignment);
}

struct step *alignment_step_of(const struct alignment *alignment, int run, const struct op *op)
{
    guint number = alignment->step_of[run][trace_index(alignment->traces[run], op->id)];
    return number ? step_at(alignment->steps, number - 1) : NULL;
}

void alignment_first_ops(const struct alignment *alignment, const struct stretch *stretch,
                         const struct op *ops[RUNS])
{
    ops[A] = ops[B] = NULL;
    for (guint i = 0; i < stretch->count; i++)
        for (int run = A; run < RUNS; run++)
            ops[run] = ops[run] ?: step_at(alignment->steps, stretch->first + i)->ops[run];
}

GArray *alignment_restructurings(const struct alignment *alignment)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct restructuring));
    g_autoptr(GHashTable) rows =
        g_hash_table_new(NULL, NULL); /* from a hash of names to index + 1 */
    for (guint i = 0; i < alignment->stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(alignment->stretches, struct stretch, i);
        gsize names = 0;
        for (guint j = 0; j < stretch->count; j++) {
            const struct step *step = step_at(alignment->steps, stretch->first + j);
            names = names * 0x9e3779b97f4a7c15 + (gsize)step_op(step)->name * 2 + !step->ops[A];
        }
        guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, GSIZE_TO_POINTER(names)));
        if (!row) {
            row = g_array_append_vals(list, &(struct restructuring){.first = stretch}, 1)->len;
            g_hash_table_insert(rows, GSIZE_TO_POINTER(names), GUINT_TO_POINTER(row));
        }
        g_array_index(list, struct restructuring, row - 1).count++;
    }
    return list;
}
