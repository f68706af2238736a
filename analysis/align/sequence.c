#include "analysis/align/sequence.h"

#include "analysis/align/gap.h"
#include "analysis/align/reorder.h"
#include "analysis/align/similarity.h"
#include "analysis/align/tiebreak.h"

#include <math.h>

/* Values this many times further apart than recent pairs were are still the same ones. */
#define NOISE_MARGIN 10
#define NOISE_FADES 0.9
#define NOISE_GROWS 100

enum {
    REACH = 96,       /* ops skipped on both sides together, in a search for any anchor */
    LEAST_REACH = 16, /* when there is no credit left */
    FAR_OPENING = 32, /* ops of one side that are looked for far ahead in the other */
    /* Searching is paid for in keys compared, out of what each step earns. */
    CREDIT_A_STEP = 256,
    MOST_CREDIT = 64 << 20,
    COST_OF_VALUES = 32,
};

struct aligner {
    struct trace *const *traces;
    struct span rest;
    const uint32_t *keys[RUNS]; /* of `rest` */
    GArray *steps;
    guint first_step; /* of these threads */
    double noise;
    int64_t credit;
};

static double near(const struct aligner *aligner)
{
    return fmax(SURELY_NEAR, NOISE_MARGIN * aligner->noise);
}

static void advance(struct aligner *aligner, guint a, guint b)
{
    const guint skip[RUNS] = {a, b};
    for (int run = A; run < RUNS; run++) {
        aligner->rest.ops[run] += skip[run];
        aligner->rest.counts[run] -= skip[run];
        aligner->keys[run] += skip[run];
    }
    aligner->credit = MIN(aligner->credit + (int64_t)CREDIT_A_STEP * (a + b), MOST_CREDIT);
}

/* One array of pure noise, as where terms cancel, must not blind the walk to values. */
static void pair_next(struct aligner *aligner, double apart)
{
    double limit = near(aligner);
    aligner->noise =
        fmax(aligner->noise * NOISE_FADES, fmin(apart, NOISE_GROWS * aligner->noise + SURELY_NEAR));
    if (aligner->keys[A][0] == aligner->keys[B][0])
        steps_add(aligner->steps, aligner->rest.ops[A][0], aligner->rest.ops[B][0]);
    else
        gap_add_pair(aligner->traces, aligner->rest.ops[A][0], aligner->rest.ops[B][0], limit,
                     aligner->steps);
    advance(aligner, 1, 1);
}

static void close_gap(struct aligner *aligner, struct anchor anchor)
{
    struct span gap = {{aligner->rest.ops[A], aligner->rest.ops[B]},
                       {anchor.skip[A], anchor.skip[B]}};
    gap_align(aligner->traces, &gap, near(aligner), aligner->steps);
    advance(aligner, anchor.skip[A], anchor.skip[B]);
}

static double apart_at(const struct aligner *aligner, guint a, guint b)
{
    return similarity_of_ops(aligner->traces, aligner->rest.ops[A][a], aligner->rest.ops[B][b]);
}

static bool is_anchor(struct aligner *aligner, guint a, guint b, double limit)
{
    aligner->credit--;
    if (a >= aligner->rest.counts[A] || b >= aligner->rest.counts[B] ||
        aligner->keys[A][a] != aligner->keys[B][b])
        return false;
    aligner->credit -= COST_OF_VALUES;
    return isinf(limit) || apart_at(aligner, a, b) <= limit;
}

/* `shifted_limit` holds for anchors that skip more on one side. On a tie, the longer side skips. */
static struct anchor find_near(struct aligner *aligner, double limit, double shifted_limit)
{
    bool a_is_longer = aligner->rest.counts[A] >= aligner->rest.counts[B];
    guint reach = MIN(aligner->credit > 0 ? REACH : LEAST_REACH,
                      aligner->rest.counts[A] + aligner->rest.counts[B]);
    for (guint total = 1; total <= reach; total++) {
        if (total % 2 == 0 && is_anchor(aligner, total / 2, total / 2, limit))
            return (struct anchor){true, {total / 2, total / 2}};
        for (guint less = 0; less <= total; less++) {
            guint a = a_is_longer ? total - less : less;
            if (is_anchor(aligner, a, total - a, shifted_limit))
                return (struct anchor){true, {a, total - a}};
        }
    }
    return (struct anchor){false};
}

/* Zeros are alike anywhere, and prove nothing. */
static bool is_telling(const struct aligner *aligner, int run, const struct op *op)
{
    const struct fingerprint *result =
        op->counts[OUTPUTS] ? trace_fingerprint(aligner->traces[run], op->arrays[OUTPUTS]) : NULL;
    return result && result->l2 > 0;
}

/* For a long stretch that one side lacks, or does in a few ops. */
static struct anchor find_far(struct aligner *aligner, guint opening, double limit)
{
    uint32_t telling[RUNS] = {0};
    G_STATIC_ASSERT(FAR_OPENING <= 32);
    for (int run = A; run < RUNS; run++)
        for (guint i = 0; i < MIN(opening, aligner->rest.counts[run]); i++)
            telling[run] |= (uint32_t)is_telling(aligner, run, aligner->rest.ops[run][i]) << i;

    guint longest =
        telling[A] | telling[B] ? MAX(aligner->rest.counts[A], aligner->rest.counts[B]) : 0;
    /* Half of the credit at most, so that one search in vain leaves some for the near ones. */
    for (int64_t far = REACH / 2, floor = aligner->credit / 2;
         far < longest && aligner->credit > floor; far++) {
        for (guint i = 0; i < opening; i++) {
            if (telling[B] >> i & 1 && is_anchor(aligner, far, i, limit))
                return (struct anchor){true, {far, i}};
            if (telling[A] >> i & 1 && is_anchor(aligner, i, far, limit))
                return (struct anchor){true, {i, far}};
        }
    }
    return (struct anchor){false};
}

static struct rest rest_of(const struct aligner *aligner)
{
    return (struct rest){aligner->rest, {aligner->keys[A], aligner->keys[B]}};
}

/* Skips the awaited ops of one side, unless they only lag behind for an op that this side lacks. */
static struct anchor find_awaited(struct aligner *aligner, int run)
{
    struct anchor anchor = {false};
    for (guint *skip = &anchor.skip[run];
         *skip < MIN(aligner->rest.counts[run], MOVE_REACH / 2) &&
         reorder_awaits(aligner->traces, aligner->steps, aligner->first_step, run,
                        aligner->rest.ops[run][*skip]);)
        ++*skip;
    const struct rest rest = rest_of(aligner);
    anchor.found =
        anchor.skip[run] && (reorder_has_passed_over(aligner->steps, aligner->first_step, run) ||
                             !tiebreak_anchor(&rest, anchor, &aligner->credit).found);
    return anchor;
}

/* Skips to where one side's first op comes later in the other. */
static struct anchor find_later(struct aligner *aligner, int run)
{
    for (guint skip = 1; skip < (aligner->credit > 0 ? MOVE_REACH / 2 : 0); skip++) {
        struct anchor later = {true, {run == A ? 0 : skip, run == A ? skip : 0}};
        if (is_anchor(aligner, later.skip[A], later.skip[B], SURELY_NEAR))
            return later;
    }
    return (struct anchor){false};
}

/* Ops of one key that have changed places look like a pair that differs. */
static struct anchor find_crossing(struct aligner *aligner)
{
    for (int run = A; run < RUNS; run++) {
        struct anchor awaited = find_awaited(aligner, run);
        if (awaited.found)
            return awaited;
    }
    struct anchor first = find_later(aligner, A);
    struct anchor second = first.found ? find_later(aligner, B) : first;
    return !second.found || second.skip[A] < first.skip[B] ? second : first;
}

/* Steps on if the order of the ops speaks against what their values suggest. */
static bool follow_alternative(struct aligner *aligner, struct anchor anchor, double apart)
{
    const struct rest rest = rest_of(aligner);
    struct anchor alternative =
        anchor.found ? tiebreak_anchor(&rest, anchor, &aligner->credit) : anchor;
    if (aligner->keys[A][0] == aligner->keys[B][0]) {
        struct anchor added =
            tiebreak_first_ops(aligner->traces, &rest, near(aligner), &aligner->credit);
        alternative = added.found ? added : alternative;
    }
    if (!alternative.found)
        return false;
    if (alternative.skip[A] || alternative.skip[B])
        close_gap(aligner, alternative);
    else
        pair_next(aligner, apart);
    return true;
}

static void take_step(struct aligner *aligner)
{
    bool same_key = aligner->keys[A][0] == aligner->keys[B][0];
    bool same_name = aligner->rest.ops[A][0]->name == aligner->rest.ops[B][0]->name;
    double apart = same_name ? apart_at(aligner, 0, 0) : INFINITY;
    if (same_key && apart <= near(aligner)) {
        pair_next(aligner, apart);
        return;
    }
    struct anchor crossing = same_key ? find_crossing(aligner) : (struct anchor){false};
    if (crossing.found) {
        close_gap(aligner, crossing);
        return;
    }
    /* Training repeats itself, so ops of one shape are taken out of step only on good evidence. */
    double shifted_limit = same_key ? SURELY_NEAR : near(aligner);
    struct anchor anchor = find_near(aligner, near(aligner), shifted_limit);
    if (!anchor.found)
        anchor = find_far(aligner, same_name ? 1 : FAR_OPENING, shifted_limit);
    if (follow_alternative(aligner, anchor, apart))
        return;
    /* Unless one of the two was simply added, like inputs make them a pair whatever they give. */
    bool parts_here = same_key && anchor.skip[A] && anchor.skip[B] &&
                      (near(aligner) > SURELY_NEAR * NOISE_MARGIN ||
                       similarity_of_side(aligner->traces, aligner->rest.ops[A][0],
                                          aligner->rest.ops[B][0], INPUTS) <= near(aligner));
    if (parts_here || (!anchor.found && same_name)) {
        pair_next(aligner, apart);
        return;
    }
    if (!anchor.found)
        anchor = find_near(aligner, INFINITY, INFINITY);
    if (anchor.found) {
        close_gap(aligner, anchor);
        pair_next(aligner, apart_at(aligner, 0, 0));
    } else {
        close_gap(aligner, (struct anchor){false,
                                           {MIN(aligner->rest.counts[A], REACH / 4),
                                            MIN(aligner->rest.counts[B], REACH / 4)}});
    }
}

static uint32_t *keys_of(const struct span *threads, int run)
{
    uint32_t *keys = g_new0(uint32_t, threads->counts[run] + 1);
    for (guint i = 0; i < threads->counts[run]; i++)
        keys[i] = similarity_key(threads->ops[run][i]);
    return keys;
}

void sequence_align(struct trace *const traces[RUNS], const struct span *threads, GArray *steps)
{
    g_autofree uint32_t *a_keys = keys_of(threads, A);
    g_autofree uint32_t *b_keys = keys_of(threads, B);
    int64_t credit = (int64_t)CREDIT_A_STEP * (threads->counts[A] + threads->counts[B] + REACH);
    struct aligner aligner = {traces, *threads,   {a_keys, b_keys},
                              steps,  steps->len, .credit = MIN(credit, MOST_CREDIT)};
    while (aligner.rest.counts[A] && aligner.rest.counts[B])
        take_step(&aligner);
    if (aligner.rest.counts[A] || aligner.rest.counts[B])
        close_gap(&aligner,
                  (struct anchor){false, {aligner.rest.counts[A], aligner.rest.counts[B]}});
    reorder_pair(traces, steps, aligner.first_step);
}
