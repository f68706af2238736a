/* Putting the pending ops of two runs side by side. */
#pragma once

#include "analysis/align/threads.h"

struct alignment {
    struct loaded_run *const *runs;
    /* Of struct step. The first `settled` are final, and in the order in which A ran them. */
    GArray *steps;
    guint settled;
    GArray *stretches;     /* of struct stretch, in the same order */
    bool between_releases; /* the runs are not known to be of one release of ND4J */
    GHashTable *partners;  /* of A's threads, as far as those have been settled */
};

struct alignment *alignment_new(struct loaded_run *const runs[RUNS]);
void alignment_free(struct alignment *alignment);

/* Aligns what is pending now. `is_full` says that the window should grow no more, if it can be
 * helped. */
void alignment_update(struct alignment *alignment, bool is_full);

static inline struct step *alignment_step(const struct alignment *alignment, guint index)
{
    return &g_array_index(alignment->steps, struct step, index);
}

static inline struct step *step_of(const struct op *op)
{
    return loaded(op)->step;
}

/* NULL for a pair, and for an op of an earlier window. */
const struct stretch *alignment_stretch_of(const struct alignment *alignment, const struct op *op);
/* Whether a log may only lack the partners of its ops. */
bool stretch_is_lost(const struct alignment *alignment, const struct stretch *stretch);
/* The first op of each side of a stretch, or NULL. */
void alignment_first_ops(const struct alignment *alignment, const struct stretch *stretch,
                         const struct op *ops[RUNS]);
/* The pending op that comes next on an op's thread, if that is soon. */
const struct op *alignment_next_op(const struct alignment *alignment, int run, const struct op *op);
