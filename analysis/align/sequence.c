#include "analysis/align/sequence.h"

#include "analysis/align/anchors.h"
#include "analysis/align/block.h"
#include "analysis/align/rewrites.h"
#include "analysis/align/similarity.h"

#include <math.h>

/* Values this many times further apart than recent pairs were are still the same ones. */
#define NOISE_MARGIN 10
#define NOISE_FADES 0.9
#define NOISE_GROWS 100
/* With this much noise any values agree, so anchors are asked every so many ops. */
#define BLINDING_NOISE 1e-3
enum { BLIND_OPS = 32 };

static const guint block_sizes[] = {12, 48, 192};

struct aligner {
    const struct span *threads;
    guint at[RUNS], end[RUNS];
    GArray *steps, *matches;
    struct anchors *anchors; /* NULL while it is on its way to one */
    double noise;
    guint blind_ops;
};

static double near(const struct aligner *aligner)
{
    return MAX(SURELY_NEAR, NOISE_MARGIN * aligner->noise);
}

static const struct op *op_at(const struct aligner *aligner, int run, guint index)
{
    return aligner->threads->ops[run][index];
}

static struct span span_to(const struct aligner *aligner, const guint end[RUNS])
{
    const guint *at = aligner->at;
    return (struct span){{aligner->threads->ops[A] + at[A], aligner->threads->ops[B] + at[B]},
                         {end[A] - at[A], end[B] - at[B]}};
}

static void skip_to(struct aligner *aligner, const guint end[RUNS])
{
    for (; aligner->at[A] < end[A]; aligner->at[A]++)
        steps_add(aligner->steps, op_at(aligner, A, aligner->at[A]), NULL);
    for (; aligner->at[B] < end[B]; aligner->at[B]++)
        steps_add(aligner->steps, NULL, op_at(aligner, B, aligner->at[B]));
}

/* One array of pure noise, as where terms cancel, must not blind the aligner to values. */
static void pair_next(struct aligner *aligner, double apart)
{
    const struct op *a = op_at(aligner, A, aligner->at[A]), *b = op_at(aligner, B, aligner->at[B]);
    if (rewrites_op(a, b, near(aligner))) {
        skip_to(aligner, (guint[]){aligner->at[A] + 1, aligner->at[B] + 1});
        return;
    }
    double grown = MIN(apart, NOISE_GROWS * aligner->noise + SURELY_NEAR);
    aligner->noise = MAX(aligner->noise * NOISE_FADES, grown);
    steps_add(aligner->steps, a, b);
    aligner->at[A]++;
    aligner->at[B]++;
}

static const struct match *match_at(const struct aligner *aligner, guint index)
{
    return &g_array_index(aligner->matches, struct match, index);
}

static bool agrees_within(const struct aligner *aligner, const struct match *match, double limit)
{
    return match->apart <= limit && loaded(op_at(aligner, A, match->at[A]))->key ==
                                        loaded(op_at(aligner, B, match->at[B]))->key;
}

static bool is_outside_rewrite(const struct aligner *aligner, const struct match *match)
{
    return agrees_within(aligner, match, NOISE_MARGIN * SURELY_NEAR) ||
           rewrites_leave_out(op_at(aligner, A, match->at[A]), op_at(aligner, B, match->at[B]),
                              near(aligner));
}

/* Takes the first `count` matches of the block, and leaves the rest of the ops before `end` alone.
 */
static void take_matches(struct aligner *aligner, guint count, const guint end[RUNS])
{
    for (guint first = 0, next; first <= count; first = next + 1) {
        for (next = first;
             next < count && !agrees_within(aligner, match_at(aligner, next), near(aligner));)
            next++;
        const guint *until = next < count ? match_at(aligner, next)->at : end;
        struct span between = span_to(aligner, until);
        bool is_rewritten = first < next && rewrites_span(&between, near(aligner));
        for (guint i = first; i < next; i++) {
            if (is_rewritten && !is_outside_rewrite(aligner, match_at(aligner, i)))
                continue;
            skip_to(aligner, match_at(aligner, i)->at);
            pair_next(aligner, match_at(aligner, i)->apart);
        }
        skip_to(aligner, until);
        if (next < count)
            pair_next(aligner, match_at(aligner, next)->apart);
    }
}

/* Returns whether the block holds all that is left. */
static bool align_block(struct aligner *aligner, guint size)
{
    const guint *at = aligner->at, *end = aligner->end;
    struct span block =
        span_to(aligner, (guint[]){MIN(end[A], at[A] + size), MIN(end[B], at[B] + size)});
    block_align(&block, aligner->matches);
    for (guint i = 0; i < aligner->matches->len; i++)
        for (int run = A; run < RUNS; run++)
            g_array_index(aligner->matches, struct match, i).at[run] += at[run];
    return at[A] + size >= end[A] && at[B] + size >= end[B];
}

/* How many matches lie in the first half of a block. The rest depend on where it was cut off. */
static guint count_settled(const struct aligner *aligner, guint size)
{
    guint count = 0;
    while (count < aligner->matches->len &&
           match_at(aligner, count)->at[A] < aligner->at[A] + size / 2 &&
           match_at(aligner, count)->at[B] < aligner->at[B] + size / 2)
        count++;
    return count;
}

/* The first settled match after which most ops of the block agree; or NULL. */
static const struct match *find_meeting(const struct aligner *aligner, guint size)
{
    guint agreeing = 0, settled = count_settled(aligner, size);
    const struct match *meeting = NULL;
    for (guint i = aligner->matches->len; i-- > 0;) {
        const struct match *match = match_at(aligner, i);
        if (!agrees_within(aligner, match, near(aligner)))
            continue;
        guint left = MIN(MIN(aligner->end[A], aligner->at[A] + size) - match->at[A],
                         MIN(aligner->end[B], aligner->at[B] + size) - match->at[B]);
        if (3 * ++agreeing >= 2 * left && i < settled)
            meeting = match;
    }
    return meeting;
}

static void align_to_end(struct aligner *aligner);

static bool jump(struct aligner *aligner, bool (*find)(struct anchors *, const guint *, guint *))
{
    struct aligner before = *aligner;
    if (!aligner->anchors || !find(aligner->anchors, aligner->at, before.end))
        return false;
    before.anchors = NULL;
    align_to_end(&before);
    memcpy(aligner->at, before.end, sizeof aligner->at);
    pair_next(aligner, similarity_of_ops(op_at(aligner, A, aligner->at[A]),
                                         op_at(aligner, B, aligner->at[B])));
    return true;
}

static bool are_most_from_same_code(const struct aligner *aligner, guint size)
{
    guint same = 0;
    for (guint i = 0; i < aligner->matches->len; i++)
        same += loaded(op_at(aligner, A, match_at(aligner, i)->at[A]))->path ==
                loaded(op_at(aligner, B, match_at(aligner, i)->at[B]))->path;
    return 2 * same >=
           MIN(size, MIN(aligner->end[A] - aligner->at[A], aligner->end[B] - aligner->at[B]));
}

static void align_where_they_part(struct aligner *aligner)
{
    guint size = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(block_sizes); i++) {
        if (align_block(aligner, size = block_sizes[i])) {
            take_matches(aligner, aligner->matches->len, aligner->end);
            return;
        }
        const struct match *meeting = find_meeting(aligner, size);
        if (meeting) {
            take_matches(aligner, meeting - match_at(aligner, 0) + 1,
                         (guint[]){meeting->at[A] + 1, meeting->at[B] + 1});
            return;
        }
    }
    if (jump(aligner, anchors_by_values) ||
        (!are_most_from_same_code(aligner, size) && jump(aligner, anchors_by_path)))
        return;
    guint settled = count_settled(aligner, size) ?: MIN(aligner->matches->len, 1), end[RUNS];
    for (int run = A; run < RUNS; run++)
        end[run] = settled ? match_at(aligner, settled - 1)->at[run] + 1
                           : MIN(aligner->end[run], aligner->at[run] + size / 2);
    take_matches(aligner, settled, end);
}

static void align_to_end(struct aligner *aligner)
{
    while (aligner->at[A] < aligner->end[A] && aligner->at[B] < aligner->end[B]) {
        if (aligner->noise > BLINDING_NOISE && ++aligner->blind_ops % BLIND_OPS == 0 &&
            jump(aligner, anchors_by_values))
            continue;
        const struct op *a = op_at(aligner, A, aligner->at[A]),
                        *b = op_at(aligner, B, aligner->at[B]);
        double apart = loaded(a)->key == loaded(b)->key ? similarity_of_ops(a, b) : INFINITY;
        if (apart <= near(aligner) &&
            (loaded(a)->path == loaded(b)->path || (apart <= SURELY_NEAR && loaded(a)->is_telling)))
            pair_next(aligner, apart);
        else
            align_where_they_part(aligner);
    }
    skip_to(aligner, aligner->end);
}

void sequence_align(const struct span *threads, GArray *steps)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(struct match));
    struct aligner aligner = {.threads = threads,
                              .end = {threads->counts[A], threads->counts[B]},
                              .steps = steps,
                              .matches = matches,
                              .anchors = anchors_new(threads)};
    align_to_end(&aligner);
    anchors_free(aligner.anchors);
}
