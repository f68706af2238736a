#include "analysis/align/gap.h"

#include "analysis/align/similarity.h"
#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"

#include <math.h>

enum { MOST_CELLS = 1 << 16 };

void gap_add_pair(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                  double near, GArray *steps)
{
    const struct array *x = a->arrays[OUTPUTS], *y = b->arrays[OUTPUTS];
    if (likeness_key(a) != likeness_key(b) && x && y && x->content && y->content &&
        structure_same_but_for_ones(x, y) && likeness_of_arrays(traces, x, y) <= near) {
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

/* By length and norm alone, since other ops may leave the same values in another order. */
static bool ends_alike(struct trace *const traces[RUNS], const struct span *gap, double near)
{
    const struct op *a = gap->ops[A][gap->counts[A] - 1], *b = gap->ops[B][gap->counts[B] - 1];
    for (unsigned i = 0; i < a->counts[OUTPUTS]; i++) {
        for (unsigned j = 0; j < b->counts[OUTPUTS]; j++) {
            const struct array *x = &a->arrays[OUTPUTS][i], *y = &b->arrays[OUTPUTS][j];
            const struct fingerprint *p = trace_fingerprint(traces[A], x),
                                     *q = trace_fingerprint(traces[B], y);
            if (p && q && x->layout->length == y->layout->length &&
                fabs(p->l2 - q->l2) <= near * p->l2)
                return true;
        }
    }
    return false;
}

/* 0 for ops that cannot be partners. */
static int score(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                 double near)
{
    if (a->name != b->name)
        return 0;
    bool same_key = likeness_key(a) == likeness_key(b);
    bool same_inputs =
        a->counts[INPUTS] == b->counts[INPUTS] && likeness_of_side(traces, a, b, INPUTS) <= near;
    if (!same_key && !same_inputs && a->status == b->status)
        return 0;
    size_t index;
    return 1 + 2 * same_key + 2 * same_inputs + likeness_same_path(a, b) +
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

void gap_align(struct trace *const traces[RUNS], const struct span *gap, double near, GArray *steps)
{
    gsize cells = (gsize)gap->counts[A] * gap->counts[B];
    if (has_same_names(gap)) {
        for (guint i = 0; i < gap->counts[A]; i++)
            gap_add_pair(traces, gap->ops[A][i], gap->ops[B][i], near, steps);
        return;
    }
    /* Two ways to one result may share an op's name, and yet no value before the last. */
    if (cells && cells <= MOST_CELLS && !ends_alike(traces, gap, near)) {
        pair_best(traces, gap, near, steps);
        return;
    }
    for (int run = A; run < RUNS; run++)
        for (guint i = 0; i < gap->counts[run]; i++)
            steps_add(steps, run == A ? gap->ops[A][i] : NULL, run == B ? gap->ops[B][i] : NULL);
}
