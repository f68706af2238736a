#include "analysis/align/tiebreak.h"

#include "analysis/align/similarity.h"
#include "analysis/compare/arguments.h"

enum {
    REACH = 4, /* ops skipped on both sides together */
    LONGEST_MATCH = 4096,
};

/* For how many ops the keys match after an anchor. */
static guint match_after(const struct rest *rest, struct anchor anchor, int64_t *credit)
{
    guint a = anchor.skip[A], b = anchor.skip[B], length = 0;
    while (length < LONGEST_MATCH && a + length < rest->span.counts[A] &&
           b + length < rest->span.counts[B] &&
           rest->keys[A][a + length] == rest->keys[B][b + length])
        length++;
    *credit -= length;
    return length;
}

static int64_t shift_of(const guint counts[RUNS])
{
    return (int64_t)counts[A] - counts[B];
}

/* A tie goes to the alternative if it leaves as many ops on one side as on the other. */
static bool lasts_longer(const struct rest *rest, struct anchor alternative, struct anchor anchor,
                         int64_t *credit)
{
    guint length = *credit > 0 ? match_after(rest, alternative, credit) : 0;
    guint other = length ? match_after(rest, anchor, credit) : 0;
    return length > other ||
           (length && length == other && shift_of(alternative.skip) == shift_of(rest->span.counts));
}

/* The ops just before an anchor may match too, and count in its favour. */
static struct anchor start_of_match(const struct rest *rest, struct anchor anchor)
{
    guint *skip = anchor.skip;
    while (skip[A] && skip[B] && rest->keys[A][skip[A] - 1] == rest->keys[B][skip[B] - 1]) {
        skip[A]--;
        skip[B]--;
    }
    return anchor;
}

struct anchor tiebreak_anchor(const struct rest *rest, struct anchor anchor, int64_t *credit)
{
    struct anchor best = start_of_match(rest, anchor);
    best.found = false;
    for (guint total = 0; total <= MIN(REACH, anchor.skip[A] + anchor.skip[B]); total++) {
        for (guint a = 0; a <= total; a++) {
            struct anchor alternative = {true, {a, total - a}};
            if (shift_of(alternative.skip) != shift_of(anchor.skip) &&
                shift_of(alternative.skip) != shift_of(best.skip) &&
                lasts_longer(rest, alternative, best, credit))
                best = alternative;
        }
    }
    return best;
}

static bool on_same_line(const struct op *a, const struct op *b)
{
    const struct frame *x = stack_caller(a->stack), *y = stack_caller(b->stack);
    return x && y && x->file == y->file && x->line == y->line;
}

static int fit_after(struct trace *const traces[RUNS], const struct rest *rest,
                     struct anchor anchor, double near)
{
    const struct op *ops[RUNS] = {rest->span.ops[A][anchor.skip[A]],
                                  rest->span.ops[B][anchor.skip[B]]};
    size_t index;
    return (similarity_of_side(traces, ops[A], ops[B], INPUTS) <= near) +
           !arguments_first_difference(ops, &index) + on_same_line(ops[A], ops[B]);
}

struct anchor tiebreak_first_ops(struct trace *const traces[RUNS], const struct rest *rest,
                                 double near, int64_t *credit)
{
    const struct anchor in_step = {false};
    for (int run = A; run < RUNS; run++) {
        struct anchor alternative = {true, {run == A, run == B}};
        if (rest->span.counts[run] > 1 && rest->keys[run][1] == rest->keys[!run][0] &&
            fit_after(traces, rest, alternative, near) > fit_after(traces, rest, in_step, near) &&
            lasts_longer(rest, alternative, in_step, credit))
            return alternative;
    }
    return in_step;
}
