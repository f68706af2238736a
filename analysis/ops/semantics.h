/* What an op really reads, where that is not simply its inputs and arguments. */
#pragma once

#include "store/op.h"

/* The index of the tArg that, unless it is zero, makes the op read its output; or -1. */
int reads_output_unless_zero(const char *op_name);

enum reading {
    READS,
    IGNORES,  /* the input lends the op only its shape or its memory, and so may hold anything */
    MAY_READ, /* as BLAS reads C unless beta is 0, and a probe cannot see beta */
};

enum reading reads_input(const struct op *op, unsigned position);

/* False for an op that only makes room, and leaves in it what was there. */
bool writes_outputs(const struct op *op);

/* Whether it is a product of matrices, in which no element comes from those in the same place. */
bool reads_rows_and_columns(const struct op *op);

/* Java hands every custom op a generator, seeded from the clock. Few draw from it. */
bool reads_rng(const struct op *op);

/* Whether it picks a winner, a side or a step, so that the least change can flip an element. */
bool reads_to_choose(const struct op *op);
/* Whether an element flips, or soars, where the same element of an input is near zero. */
bool reads_near_zero(const struct op *op);
