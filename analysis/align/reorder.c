#include "analysis/align/reorder.h"

#include "analysis/align/similarity.h"

static bool are_same_op(struct trace *const traces[RUNS], const struct op *a, const struct op *b)
{
    return a->name == b->name && similarity_key(a) == similarity_key(b) &&
           similarity_of_ops(traces, a, b) <= SURELY_NEAR;
}

static guint first_recent(const GArray *steps, guint first)
{
    return steps->len - MIN(steps->len - first, MOVE_REACH / 2);
}

bool reorder_awaits(struct trace *const traces[RUNS], const GArray *steps, guint first, int run,
                    const struct op *op)
{
    for (guint i = first_recent(steps, first); i < steps->len; i++) {
        const struct step *step = &g_array_index(steps, struct step, i);
        if (!step->ops[run] &&
            are_same_op(traces, run == A ? op : step->ops[A], run == B ? op : step->ops[B]))
            return true;
    }
    return false;
}

bool reorder_has_passed_over(const GArray *steps, guint first, int run)
{
    for (guint i = first_recent(steps, first); i < steps->len; i++)
        if (!g_array_index(steps, struct step, i).ops[!run])
            return true;
    return false;
}

void reorder_pair(struct trace *const traces[RUNS], GArray *list, guint first)
{
    struct step *steps = (struct step *)list->data;
    for (guint i = first; i < list->len; i++) {
        for (guint j = MAX(i, first + MOVE_REACH) - MOVE_REACH;
             steps[i].ops[A] && !steps[i].ops[B] && j < MIN(list->len, i + MOVE_REACH); j++) {
            if (!steps[j].ops[A] && steps[j].ops[B] &&
                are_same_op(traces, steps[i].ops[A], steps[j].ops[B])) {
                steps[i].ops[B] = g_steal_pointer(&steps[j].ops[B]);
                steps[i].moved = true;
            }
        }
    }
    guint kept = first;
    for (guint i = first; i < list->len; i++)
        if (step_op(&steps[i]))
            steps[kept++] = steps[i];
    g_array_set_size(list, kept);
}
