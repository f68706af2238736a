#include "analysis/align/alignment.h"

#include "analysis/align/moves.h"
#include "analysis/align/settling.h"

enum { NEXT_OP_REACH = 256 };

/* A run of pairs, or one whole stretch. Blocks are what is put in order. */
struct block {
    int64_t time; /* twice the id in A of its first op, or of one that it goes with */
    bool is_settled;
    struct stretch stretch; /* among the streams' steps */
};

struct cutter {
    struct loaded_run *const *runs;
    const struct step *steps;
    const bool *is_settled;
    bool by_pair; /* each pair is a block, since other streams come between */
    GArray *blocks;
};

static int in_order(gconstpointer first, gconstpointer second)
{
    const struct block *a = first, *b = second;
    return b->is_settled - a->is_settled ?: (a->time > b->time) - (a->time < b->time);
}

static bool goes_on(const struct cutter *cutter, guint index)
{
    const struct step *before = &cutter->steps[index - 1], *step = &cutter->steps[index];
    return cutter->is_settled[index] == cutter->is_settled[index - 1] &&
           step_is_pair(step) == step_is_pair(before) &&
           (!step_is_pair(step) || !(cutter->by_pair || step->moved || before->moved));
}

/* `before` and `after` are the pairs around it in its stream, or NULL. */
static void describe_stretch(const struct cutter *cutter, struct block *block,
                             const struct step *before, const struct step *after)
{
    struct stretch *stretch = &block->stretch;
    stretch->last = !after;
    stretch->is_alone = !before && !after;
    for (int run = A; run < RUNS; run++)
        stretch->is_lost[run] =
            loaded_run_lacks(cutter->runs[run], before ? before->ops[run]->id : NO_OP,
                             after ? after->ops[run]->id : INT64_MAX);
    /* What B does before work that has moved comes just before that. */
    const struct step *first = &cutter->steps[stretch->first];
    if (first->ops[A] || (!before && !after))
        block->time = 2 * step_op(first)->id;
    else if (after && (moves_is_echo(after) || !before))
        block->time = 2 * after->ops[A]->id - 1;
    else
        block->time = 2 * before->ops[A]->id + 1;
}

static void cut_stream(const struct cutter *cutter, const struct stream_pair *pair)
{
    const struct step *before = NULL;
    for (guint next = pair->first_step, end = next + pair->steps, after = next; next < end;) {
        struct block block = {
            .is_settled = cutter->is_settled[next],
            .stretch = {.first = next,
                        .threads = {span_thread(&pair->span, A), span_thread(&pair->span, B)}}};
        const struct step *first = &cutter->steps[next];
        while (++next < end && goes_on(cutter, next))
            ;
        block.stretch.count = next - block.stretch.first;
        for (after = MAX(after, next); after < end && !step_is_pair(&cutter->steps[after]);)
            after++;
        if (step_is_pair(first)) {
            block.time = 2 * first->ops[A]->id;
            before = &cutter->steps[next - 1];
        } else {
            describe_stretch(cutter, &block, before, after < end ? &cutter->steps[after] : NULL);
        }
        if (!moves_is_echo(first))
            g_array_append_val(cutter->blocks, block);
    }
}

static void append_block(struct alignment *alignment, const struct step *steps,
                         const struct block *block)
{
    struct stretch stretch = block->stretch;
    const struct step *first = &steps[stretch.first];
    stretch.first = alignment->steps->len;
    g_array_append_vals(alignment->steps, first, stretch.count);
    alignment->settled += block->is_settled ? stretch.count : 0;
    if (step_is_pair(first))
        return;
    g_array_append_val(alignment->stretches, stretch);
    for (guint i = stretch.first; i < alignment->steps->len; i++)
        alignment_step(alignment, i)->stretch = alignment->stretches->len;
}

void alignment_update(struct alignment *alignment, bool is_full)
{
    struct streams *streams = streams_new(alignment->runs, alignment->partners);
    g_autofree bool *is_settled =
        settling_find(alignment->runs, streams, is_full, alignment->partners);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    struct cutter cutter = {alignment->runs, (const struct step *)streams->steps->data, is_settled,
                            streams->pairs->len > 1, blocks};
    for (guint i = 0; i < streams->pairs->len; i++)
        cut_stream(&cutter, &g_array_index(streams->pairs, struct stream_pair, i));
    g_array_sort(blocks, in_order);

    g_array_set_size(alignment->steps, alignment->settled = 0);
    g_array_set_size(alignment->stretches, 0);
    for (guint i = 0; i < blocks->len; i++)
        append_block(alignment, cutter.steps, &g_array_index(blocks, struct block, i));
    for (guint i = 0; i < alignment->steps->len; i++)
        for (int run = A; run < RUNS; run++)
            if (alignment_step(alignment, i)->ops[run])
                loaded(alignment_step(alignment, i)->ops[run])->step = alignment_step(alignment, i);
    streams_free(streams);
}

static bool are_between_releases(struct loaded_run *const runs[RUNS])
{
    const char *release = NULL;
    bool differ = runs[A]->is_imported;
    for (int run = A; run < RUNS; run++) {
        const GPtrArray *processes = log_reader_run(runs[run]->reader)->processes;
        for (guint i = 0; i < processes->len; i++) {
            const char *own = ((const struct process *)processes->pdata[i])->release;
            differ |= release && own != release;
            release = own;
        }
    }
    return differ;
}

struct alignment *alignment_new(struct loaded_run *const runs[RUNS])
{
    struct alignment alignment = {.runs = runs,
                                  .steps = g_array_new(FALSE, FALSE, sizeof(struct step)),
                                  .stretches = g_array_new(FALSE, FALSE, sizeof(struct stretch)),
                                  .between_releases = are_between_releases(runs),
                                  .partners = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&alignment, sizeof alignment);
}

void alignment_free(struct alignment *alignment)
{
    g_array_unref(alignment->steps);
    g_array_unref(alignment->stretches);
    g_hash_table_unref(alignment->partners);
    g_free(alignment);
}

const struct stretch *alignment_stretch_of(const struct alignment *alignment, const struct op *op)
{
    guint number = step_of(op)->stretch;
    return number ? &g_array_index(alignment->stretches, struct stretch, number - 1) : NULL;
}

void alignment_first_ops(const struct alignment *alignment, const struct stretch *stretch,
                         const struct op *ops[RUNS])
{
    ops[A] = ops[B] = NULL;
    for (guint i = 0; i < stretch->count; i++)
        for (int run = A; run < RUNS; run++)
            ops[run] = ops[run] ?: alignment_step(alignment, stretch->first + i)->ops[run];
}

bool stretch_is_lost(const struct alignment *alignment, const struct stretch *stretch)
{
    const struct op *first[RUNS];
    alignment_first_ops(alignment, stretch, first);
    return (stretch->is_lost[A] && first[B]) || (stretch->is_lost[B] && first[A]);
}

const struct op *alignment_next_op(const struct alignment *alignment, int run, const struct op *op)
{
    const GPtrArray *pending = alignment->runs[run]->pending;
    const struct op *const *ops = (const struct op *const *)pending->pdata;
    guint low = 0;
    for (guint high = pending->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (ops[middle]->id <= op->id)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; i < MIN(low + NEXT_OP_REACH, pending->len); i++)
        if (ops[i]->thread == op->thread)
            return ops[i];
    return NULL;
}
