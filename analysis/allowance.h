/* How far apart two arrays may be, as an L2 distance, for each reason that there can be. */
#pragma once

#include "analysis/compare/finding.h"

/* Two arrays of n elements agree if their L2 distance is at most rtol * norm + atol * sqrt(n). */
struct tolerance {
    double rtol, atol;
    /* Given by the user. If not, an op that makes more than rounding explains is blamed even so. */
    bool chosen;
    double resolution; /* of values that were rounded as text; always allowed, as atol is */
};

#define DEFAULT_RTOL 1e-3

/* What a pair of ops was handed. */
struct inputs {
    double error, absolute_error;
    double epsilon;
    int64_t length; /* of the longest */
    double norm;    /* the largest */
};

/* For an output: what rounding, and the error of the inputs, account for. */
double allowance_for_op(const struct finding *output, const struct inputs *inputs);
/* For an input: what it can have taken over from earlier outputs, given the worst of their errors.
 */
double allowance_for_input(const struct finding *input, double worst_error);
/* For the result of other ops, which round in other ways. */
double allowance_for_other_ops(const struct finding *result, const struct tolerance *tolerance,
                               double worst_error);
/* For what earlier ops wrote, given the L2 distance of that. */
double allowance_for_written(double absolute_error);

/* Whether an array is within that, or within a tolerance that the user chose. */
bool allowance_covers(double allowed, const struct finding *array,
                      const struct tolerance *tolerance);
/* `inputs` may be NULL. */
bool allowance_is_past_tolerance(const struct finding *array, const struct inputs *inputs,
                                 const struct tolerance *tolerance);
