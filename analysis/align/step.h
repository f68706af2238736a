/* The two runs side by side. */
#pragma once

#include "analysis/align/trace.h"

/* Two ops that are partners, or one that has none. */
struct step {
    const struct op *ops[RUNS];
    float error;           /* the largest relative error of its outputs; negative if not known */
    unsigned stretch : 30; /* of an op with no partner: the number of its stretch, from 1 */
    unsigned moved : 1;    /* the partners ran at different points */
};

#define NO_ERROR (-1.0F)

static inline bool step_is_pair(const struct step *step)
{
    return step->ops[A] && step->ops[B];
}

static inline const struct op *step_op(const struct step *step)
{
    return step->ops[A] ?: step->ops[B];
}

static inline void steps_add(GArray *steps, const struct op *a, const struct op *b)
{
    g_array_append_vals(steps, &(struct step){.ops = {a, b}, .error = NO_ERROR}, 1);
}

/* Some ops of one thread in each run. */
struct span {
    const struct op *const *ops[RUNS];
    guint counts[RUNS];
};

/* Consecutive steps of one pair of threads, none of which is a pair. */
struct stretch {
    guint first, count; /* among the steps */
    bool last;          /* no pair follows it, to show whether the values meet again */
    bool is_alone;      /* nor does any precede it */
};
