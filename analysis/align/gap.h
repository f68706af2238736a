/* Aligning the few ops that lie between two pairs. */
#pragma once

#include "analysis/align/step.h"

/*
 * Appends two ops of one name as a pair, unless they come to one result from inputs of other
 * shapes: then they are other ops in all but name.
 */
void gap_add_pair(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                  double near, GArray *steps);

/* Appends a step for every op. Ops at most `near` apart count as having the same values. */
void gap_align(struct trace *const traces[RUNS], const struct span *gap, double near,
               GArray *steps);
