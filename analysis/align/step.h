/* The two runs side by side. */
#pragma once

#include "analysis/load/loaded_op.h"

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

/* NULL if it has no ops of that run. */
static inline const struct thread *span_thread(const struct span *span, int run)
{
    return span->counts[run] ? span->ops[run][0]->thread : NULL;
}

/* Consecutive steps of one pair of threads, none of which is a pair. */
struct stretch {
    guint first, count;                 /* among the steps */
    const struct thread *threads[RUNS]; /* either may be NULL */
    bool last;          /* no pair follows it, to show whether the values meet again */
    bool is_alone;      /* nor does any precede it */
    bool is_lost[RUNS]; /* that run's log may only lack the partners of the other's ops */
};
