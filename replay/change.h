/* Whether an op's result has moved by more than rounding, ties and its inputs' condition explain.
 */
#pragma once

#include "replay/trial.h"

/* The output that is furthest past what rounding allows. */
struct change {
    bool is_past;
    unsigned position;
    double error;      /* relative; infinite for a NaN, an infinity or a string */
    int64_t differing; /* elements */
    int64_t worst;     /* its index, and its value before and after; NaN for strings */
    double values[2];
};

/* `before` has the outputs in their recorded types, and `after` in those or in float64. */
struct change change_between(const struct specimen *specimen, const struct elements *before,
                             const struct elements *after);

/* Whether it is no more than what a nudge of the inputs did to the same output. */
bool change_is_like(const struct change *change, const struct elements *before,
                    const struct elements *nudged);
