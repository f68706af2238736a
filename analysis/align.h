/* Pairing the ops of two runs. */
#pragma once

#include "analysis/trace.h"

struct pair {
    const struct op *ops[RUNS]; /* NULL on a side that has no such op */
};

/*
 * Of struct pair, in the order in which they ran. Threads pair in the order in which they began,
 * by name where they can, and their ops by position, up to the first two that are not the same op.
 * An op is left out if the other log may only have lost its partner.
 */
GArray *align(struct trace *const traces[RUNS]);
