/*
 * A second opinion on where a walk goes on. Values alone mislead in a loop that makes the same ones
 * in every pass: the nearest op with the right values may belong to another pass. The order of the
 * ops tells, since out of step their names and shapes part sooner.
 */
#pragma once

#include "analysis/align/step.h"

/* What is left of two threads, with the similarity_key() of each op. */
struct rest {
    struct span span;
    const uint32_t *keys[RUNS];
};

/* How many ops to skip on each side. */
struct anchor {
    bool found;
    guint skip[RUNS];
};

/*
 * A place no further off than `anchor`, and with another shift, after which the same ops follow for
 * longer. Takes the keys that it compares off *credit.
 */
struct anchor tiebreak_anchor(const struct rest *rest, struct anchor anchor, int64_t *credit);

/* For first ops of one key: whether one of them was added just before the other's true partner. */
struct anchor tiebreak_first_ops(struct trace *const traces[RUNS], const struct rest *rest,
                                 double near, int64_t *credit);
