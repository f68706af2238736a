/* The agent's test of a pair of ops: is any element further from its like than a fixed amount? */
#pragma once

#include "analysis/align/step.h"
#include "analysis/compare/finding.h"

enum { OTHER_SHAPE = -1 };

struct excess {
    struct finding arrays; /* its kind is FINDING_NONE if there is none */
    int64_t element;       /* the first that is too far, or OTHER_SHAPE */
};

/*
 * Finds the first excess over each of the limits, inputs before outputs, and leaves alone those
 * that are set already. Returns how many arrays may differ, but have no values to tell.
 */
int64_t excess_find(struct loaded_run *const runs[RUNS], const struct op *const pair[RUNS],
                    size_t count, const double *limits, struct excess *excesses);
