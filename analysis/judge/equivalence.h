/* Whether other ops are the same computation. Only their values can show that. */
#pragma once

#include "analysis/judge/judge_internal.h"

enum equivalence {
    EQUIVALENT,
    EQUIVALENT_BEFORE,  /* or so it seems: these values are too far apart to tell by */
    EQUIVALENT_UNSHOWN, /* summaries cannot tell */
    NOT_EQUIVALENT,
};

/* Works out what error the results of an op with no partner can be expected to have. */
void equivalence_expect(struct judge *judge, int run, const struct op *op);

/*
 * For measured arrays with those taints. `was_shown` says that the same ops have been equivalent
 * earlier in the run.
 */
enum equivalence equivalence_of(struct judge *judge, const struct finding *arrays,
                                const struct taint taints[RUNS], bool was_shown);

/* Measures two arrays as if their elements were in the same order. False without values. */
bool equivalence_measure_sorted(struct judge *judge, struct finding *arrays);
