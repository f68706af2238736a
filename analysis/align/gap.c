#include "analysis/align/gap.h"

#include "analysis/align/similarity.h"
#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"
#include "analysis/ops/semantics.h"

#include <math.h>

enum { MOST_CELLS = 1 << 16 };

void gap_add_pair(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                  double near, GArray *steps)
{
    const struct array *x = a->arrays[OUTPUTS], *y = b->arrays[OUTPUTS];
    if (similarity_key(a) != similarity_key(b) && x && y && x->content && y->content &&
        structure_same_but_for_ones(x, y) && similarity_of_arrays(traces, x, y) <= near) {
        steps_add(steps, a, NULL);
        steps_add(steps, NULL, b);
    } else {
        steps_add(steps, a, b);
    }
}

static bool has_same_names(const struct span *gap)
{
    for (guint i = 0; gap->counts[A] == gap->counts[B] && i < gap->counts[A]; i++)
        if (gap->ops[A][i]->name != gap->ops[B][i]->name)
            return false;
    return gap->counts[A] == gap->counts[B];
}

/* By length, norm and extremes alone, since other ops may leave the same values in another order.
 */
static bool has_like(struct trace *const traces[RUNS], const struct array *x, const struct op *b,
                     enum side side, double near)
{
    const struct fingerprint *p = trace_fingerprint(traces[A], x);
    for (unsigned i = 0; p && i < b->counts[side]; i++) {
        const struct array *y = &b->arrays[side][i];
        const struct fingerprint *q = trace_fingerprint(traces[B], y);
        if (q && x->layout->length == y->layout->length &&
            fingerprint_least_distance(p, q) <= near * p->l2)
            return true;
    }
    return false;
}

static bool have_like_inputs(struct trace *const traces[RUNS], const struct op *a,
                             const struct op *b, double near)
{
    for (unsigned i = 0; i < a->counts[INPUTS]; i++)
        if (semantics_reading(a, i) == READS &&
            !has_like(traces, &a->arrays[INPUTS][i], b, INPUTS, near))
            return false;
    return true;
}

/*
 * Whether the two sides come to one result by two ways. Last ops that start from like inputs show
 * nothing of those before them, and nor do indexes and flags, which are often alike by chance.
 */
static bool ends_alike(struct trace *const traces[RUNS], const struct span *gap, double near)
{
    for (guint back = 1; back <= MIN(gap->counts[A], gap->counts[B]); back++) {
        const struct op *a = gap->ops[A][gap->counts[A] - back],
                        *b = gap->ops[B][gap->counts[B] - back];
        if (back < MIN(gap->counts[A], gap->counts[B]) && have_like_inputs(traces, a, b, near))
            continue;
        for (unsigned i = 0; i < a->counts[OUTPUTS]; i++) {
            const struct array *result = &a->arrays[OUTPUTS][i];
            if (has_like(traces, result, b, OUTPUTS, near) && result->layout->dtype->epsilon)
                return true;
        }
        break;
    }
    return false;
}

/* 0 for ops that cannot be partners. */
static int score(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                 double near)
{
    if (a->name != b->name)
        return 0;
    bool same_key = similarity_key(a) == similarity_key(b);
    bool same_inputs =
        a->counts[INPUTS] == b->counts[INPUTS] && similarity_of_side(traces, a, b, INPUTS) <= near;
    if (!same_key && !same_inputs && a->status == b->status)
        return 0;
    size_t index;
    return 1 + 2 * same_key + 2 * same_inputs + similarity_same_path(a, b) +
           !arguments_first_difference((const struct op *[]){a, b}, &index);
}

/* The pairing in order with the highest total score. */
static void pair_best(struct trace *const traces[RUNS], const struct span *gap, double near,
                      GArray *steps)
{
    guint rows = gap->counts[A], columns = gap->counts[B];
    g_autofree int *cells = g_new0(int, (gsize)(rows + 1) * (columns + 1));
#define BEST_FROM(i, j) cells[(i) * (columns + 1) + (j)]
    for (guint i = rows; i-- > 0;)
        for (guint j = columns; j-- > 0;)
            BEST_FROM(i, j) =
                MAX(MAX(BEST_FROM(i + 1, j), BEST_FROM(i, j + 1)),
                    BEST_FROM(i + 1, j + 1) + score(traces, gap->ops[A][i], gap->ops[B][j], near));
    for (guint i = 0, j = 0; i < rows || j < columns;) {
        int gain =
            i < rows && j < columns ? score(traces, gap->ops[A][i], gap->ops[B][j], near) : 0;
        if (gain && BEST_FROM(i, j) == BEST_FROM(i + 1, j + 1) + gain)
            gap_add_pair(traces, gap->ops[A][i++], gap->ops[B][j++], near, steps);
        else if (i < rows && BEST_FROM(i, j) == BEST_FROM(i + 1, j))
            steps_add(steps, gap->ops[A][i++], NULL);
        else
            steps_add(steps, NULL, gap->ops[B][j++]);
    }
#undef BEST_FROM
}

/* Whether the shorter side is, for the most part, the same library code as some of the longer. */
static bool is_insertion(const struct span *gap)
{
    int shorter = gap->counts[A] <= gap->counts[B] ? A : B;
    guint found = 0, from = 0;
    for (guint i = 0; i < gap->counts[shorter]; i++) {
        const struct op *op = gap->ops[shorter][i];
        for (guint j = from; stack_is_in_library(op->stack) && j < gap->counts[!shorter]; j++) {
            const struct op *other = gap->ops[!shorter][j];
            if (similarity_key(op) == similarity_key(other) && similarity_same_path(op, other)) {
                found++;
                from = j + 1;
                break;
            }
        }
    }
    return 4 * found >= 3 * gap->counts[shorter];
}

void gap_align(struct trace *const traces[RUNS], const struct span *gap, double near, GArray *steps)
{
    gsize cells = (gsize)gap->counts[A] * gap->counts[B];
    if (has_same_names(gap)) {
        for (guint i = 0; i < gap->counts[A]; i++)
            gap_add_pair(traces, gap->ops[A][i], gap->ops[B][i], near, steps);
        return;
    }
    /* Two ways to one result may share an op's name, and yet no value before the last. */
    if (cells && cells <= MOST_CELLS && (!ends_alike(traces, gap, near) || is_insertion(gap))) {
        pair_best(traces, gap, near, steps);
        return;
    }
    for (int run = A; run < RUNS; run++)
        for (guint i = 0; i < gap->counts[run]; i++)
            steps_add(steps, run == A ? gap->ops[A][i] : NULL, run == B ? gap->ops[B][i] : NULL);
}
