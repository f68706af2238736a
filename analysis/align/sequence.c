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

struct walk {
    struct trace *const *traces;
    struct span rest;
    const uint32_t *keys[RUNS]; /* of `rest` */
    GArray *steps;
    guint first_step; /* of these threads */
    double noise;
    int64_t credit;
};

static double near(const struct walk *walk)
{
    return fmax(SURELY_NEAR, NOISE_MARGIN * walk->noise);
}

static void advance(struct walk *walk, guint a, guint b)
{
    const guint skip[RUNS] = {a, b};
    for (int run = A; run < RUNS; run++) {
        walk->rest.ops[run] += skip[run];
        walk->rest.counts[run] -= skip[run];
        walk->keys[run] += skip[run];
    }
    walk->credit = MIN(walk->credit + (int64_t)CREDIT_A_STEP * (a + b), MOST_CREDIT);
}

/* One array of pure noise, as where terms cancel, must not blind the walk to values. */
static void pair_next(struct walk *walk, double apart)
{
    double limit = near(walk);
    walk->noise =
        fmax(walk->noise * NOISE_FADES, fmin(apart, NOISE_GROWS * walk->noise + SURELY_NEAR));
    if (walk->keys[A][0] == walk->keys[B][0])
        steps_add(walk->steps, walk->rest.ops[A][0], walk->rest.ops[B][0]);
    else
        gap_add_pair(walk->traces, walk->rest.ops[A][0], walk->rest.ops[B][0], limit, walk->steps);
    advance(walk, 1, 1);
}

static void close_gap(struct walk *walk, struct anchor anchor)
{
    struct span gap = {{walk->rest.ops[A], walk->rest.ops[B]}, {anchor.skip[A], anchor.skip[B]}};
    gap_align(walk->traces, &gap, near(walk), walk->steps);
    advance(walk, anchor.skip[A], anchor.skip[B]);
}

static double apart_at(const struct walk *walk, guint a, guint b)
{
    return likeness_of_ops(walk->traces, walk->rest.ops[A][a], walk->rest.ops[B][b]);
}

static bool is_anchor(struct walk *walk, guint a, guint b, double limit)
{
    walk->credit--;
    if (a >= walk->rest.counts[A] || b >= walk->rest.counts[B] ||
        walk->keys[A][a] != walk->keys[B][b])
        return false;
    walk->credit -= COST_OF_VALUES;
    return isinf(limit) || apart_at(walk, a, b) <= limit;
}

/* `shifted_limit` holds for anchors that skip more on one side. On a tie, the longer side skips. */
static struct anchor find_near(struct walk *walk, double limit, double shifted_limit)
{
    bool a_is_longer = walk->rest.counts[A] >= walk->rest.counts[B];
    guint reach =
        MIN(walk->credit > 0 ? REACH : LEAST_REACH, walk->rest.counts[A] + walk->rest.counts[B]);
    for (guint total = 1; total <= reach; total++) {
        if (total % 2 == 0 && is_anchor(walk, total / 2, total / 2, limit))
            return (struct anchor){true, {total / 2, total / 2}};
        for (guint less = 0; less <= total; less++) {
            guint a = a_is_longer ? total - less : less;
            if (is_anchor(walk, a, total - a, shifted_limit))
                return (struct anchor){true, {a, total - a}};
        }
    }
    return (struct anchor){false};
}

/* Zeros are alike anywhere, and prove nothing. */
static bool is_telling(const struct walk *walk, int run, const struct op *op)
{
    const struct fingerprint *result =
        op->counts[OUTPUTS] ? trace_fingerprint(walk->traces[run], op->arrays[OUTPUTS]) : NULL;
    return result && result->l2 > 0;
}

/* For a long stretch that one side lacks, or does in a few ops. */
static struct anchor find_far(struct walk *walk, guint opening, double limit)
{
    uint32_t telling[RUNS] = {0};
    G_STATIC_ASSERT(FAR_OPENING <= 32);
    for (int run = A; run < RUNS; run++)
        for (guint i = 0; i < MIN(opening, walk->rest.counts[run]); i++)
            telling[run] |= (uint32_t)is_telling(walk, run, walk->rest.ops[run][i]) << i;

    guint longest = telling[A] | telling[B] ? MAX(walk->rest.counts[A], walk->rest.counts[B]) : 0;
    /* Half of the credit at most, so that one search in vain leaves some for the near ones. */
    for (int64_t far = REACH / 2, floor = walk->credit / 2; far < longest && walk->credit > floor;
         far++) {
        for (guint i = 0; i < opening; i++) {
            if (telling[B] >> i & 1 && is_anchor(walk, far, i, limit))
                return (struct anchor){true, {far, i}};
            if (telling[A] >> i & 1 && is_anchor(walk, i, far, limit))
                return (struct anchor){true, {i, far}};
        }
    }
    return (struct anchor){false};
}

static struct rest rest_of(const struct walk *walk)
{
    return (struct rest){walk->rest, {walk->keys[A], walk->keys[B]}};
}

/* Skips the awaited ops of one side, unless they only lag behind for an op that this side lacks. */
static struct anchor find_awaited(struct walk *walk, int run)
{
    struct anchor anchor = {false};
    for (guint *skip = &anchor.skip[run]; *skip < MIN(walk->rest.counts[run], MOVE_REACH / 2) &&
                                          moves_awaits(walk->traces, walk->steps, walk->first_step,
                                                       run, walk->rest.ops[run][*skip]);)
        ++*skip;
    const struct rest rest = rest_of(walk);
    anchor.found = anchor.skip[run] && (moves_has_passed_over(walk->steps, walk->first_step, run) ||
                                        !rival_of_anchor(&rest, anchor, &walk->credit).found);
    return anchor;
}

/* Skips to where one side's first op comes later in the other. */
static struct anchor find_later(struct walk *walk, int run)
{
    for (guint skip = 1; skip < (walk->credit > 0 ? MOVE_REACH / 2 : 0); skip++) {
        struct anchor later = {true, {run == A ? 0 : skip, run == A ? skip : 0}};
        if (is_anchor(walk, later.skip[A], later.skip[B], SURELY_NEAR))
            return later;
    }
    return (struct anchor){false};
}

/* Ops of one key that have changed places look like a pair that differs. */
static struct anchor find_crossing(struct walk *walk)
{
    for (int run = A; run < RUNS; run++) {
        struct anchor awaited = find_awaited(walk, run);
        if (awaited.found)
            return awaited;
    }
    struct anchor first = find_later(walk, A);
    struct anchor second = first.found ? find_later(walk, B) : first;
    return !second.found || second.skip[A] < first.skip[B] ? second : first;
}

/* Steps on if the order of the ops speaks against what their values suggest. */
static bool follow_rival(struct walk *walk, struct anchor anchor, double apart)
{
    const struct rest rest = rest_of(walk);
    struct anchor rival = anchor.found ? rival_of_anchor(&rest, anchor, &walk->credit) : anchor;
    if (walk->keys[A][0] == walk->keys[B][0]) {
        struct anchor added = rival_of_first_ops(walk->traces, &rest, near(walk), &walk->credit);
        rival = added.found ? added : rival;
    }
    if (!rival.found)
        return false;
    if (rival.skip[A] || rival.skip[B])
        close_gap(walk, rival);
    else
        pair_next(walk, apart);
    return true;
}

static void take_step(struct walk *walk)
{
    bool same_key = walk->keys[A][0] == walk->keys[B][0];
    bool same_name = walk->rest.ops[A][0]->name == walk->rest.ops[B][0]->name;
    double apart = same_name ? apart_at(walk, 0, 0) : INFINITY;
    if (same_key && apart <= near(walk)) {
        pair_next(walk, apart);
        return;
    }
    struct anchor crossing = same_key ? find_crossing(walk) : (struct anchor){false};
    if (crossing.found) {
        close_gap(walk, crossing);
        return;
    }
    /* Training repeats itself, so ops of one shape are taken out of step only on good evidence. */
    double shifted_limit = same_key ? SURELY_NEAR : near(walk);
    struct anchor anchor = find_near(walk, near(walk), shifted_limit);
    if (!anchor.found)
        anchor = find_far(walk, same_name ? 1 : FAR_OPENING, shifted_limit);
    if (follow_rival(walk, anchor, apart))
        return;
    /* Unless one of the two was simply added, like inputs make them a pair whatever they give. */
    bool parts_here = same_key && anchor.skip[A] && anchor.skip[B] &&
                      (near(walk) > SURELY_NEAR * NOISE_MARGIN ||
                       likeness_of_side(walk->traces, walk->rest.ops[A][0], walk->rest.ops[B][0],
                                        INPUTS) <= near(walk));
    if (parts_here || (!anchor.found && same_name)) {
        pair_next(walk, apart);
        return;
    }
    if (!anchor.found)
        anchor = find_near(walk, INFINITY, INFINITY);
    if (anchor.found) {
        close_gap(walk, anchor);
        pair_next(walk, apart_at(walk, 0, 0));
    } else {
        close_gap(walk, (struct anchor){false,
                                        {MIN(walk->rest.counts[A], REACH / 4),
                                         MIN(walk->rest.counts[B], REACH / 4)}});
    }
}

static uint32_t *keys_of(const struct span *threads, int run)
{
    uint32_t *keys = g_new0(uint32_t, threads->counts[run] + 1);
    for (guint i = 0; i < threads->counts[run]; i++)
        keys[i] = likeness_key(threads->ops[run][i]);
    return keys;
}

void walk_align(struct trace *const traces[RUNS], const struct span *threads, GArray *steps)
{
    g_autofree uint32_t *a_keys = keys_of(threads, A);
    g_autofree uint32_t *b_keys = keys_of(threads, B);
    int64_t credit = (int64_t)CREDIT_A_STEP * (threads->counts[A] + threads->counts[B] + REACH);
    struct walk walk = {traces, *threads,   {a_keys, b_keys},
                        steps,  steps->len, .credit = MIN(credit, MOST_CREDIT)};
    while (walk.rest.counts[A] && walk.rest.counts[B])
        take_step(&walk);
    if (walk.rest.counts[A] || walk.rest.counts[B])
        close_gap(&walk, (struct anchor){false, {walk.rest.counts[A], walk.rest.counts[B]}});
    moves_pair(traces, steps, walk.first_step);
}
