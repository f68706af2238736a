/* Telling noise that has tipped a few elements over a threshold from an op that has changed. */
#pragma once

#include "analysis/compare/finding.h"

/*
 * For an output that is further apart than `allowed`, though the op's inputs differ only by noise:
 * whether all the excess is in a few elements that this noise could have flipped.
 */
bool threshold_explains(struct trace *const traces[RUNS], const struct finding *output,
                        double allowed);

/* Whether the excess is in a few elements at all, for an array whose making cannot be followed. */
bool threshold_has_few_outliers(struct trace *const traces[RUNS], const struct finding *array,
                                double allowed);
