/* Putting the ops of two runs side by side. */
#pragma once

#include "analysis/align/threads.h"

struct alignment {
    GArray *steps;        /* of struct step, in the order in which A ran them */
    GArray *stretches;    /* of struct stretch, in the same order */
    guint *step_of[RUNS]; /* by an op's index: that of its step + 1, or 0 */
    const struct trace *traces[RUNS];
    struct streams *streams; /* without their steps */
    bool between_releases;   /* the runs are not known to be of one release of ND4J */
};

/* Ops are left out where the other log may only have lost their partners. */
struct alignment *alignment_new(struct trace *const traces[RUNS]);
void alignment_free(struct alignment *alignment);

/* NULL for an op that was left out. */
struct step *alignment_step_of(const struct alignment *alignment, int run, const struct op *op);
/* The first op of each side of a stretch, or NULL. */
void alignment_first_ops(const struct alignment *alignment, const struct stretch *stretch,
                         const struct op *ops[RUNS]);

/* Stretches with the same ops, as one that comes in every training step is. */
struct restructuring {
    const struct stretch *first;
    int64_t count;
};

/* Of struct restructuring, in order of their first stretch. */
GArray *alignment_restructurings(const struct alignment *alignment);
