/* How alike two ops are, by their fingerprints and their stacks. Nothing here reads the log. */
#pragma once

#include "analysis/load/loaded_op.h"

/* Values this close are the same ones, whatever noise there has been. */
#define SURELY_NEAR 1e-4

/* Roughly the relative distance between two arrays; 0 if either has no content. */
double similarity_of_arrays(const struct array *a, const struct array *b);
/* The largest of those on one side of two ops, leaving out what they never read. */
double similarity_of_side(const struct op *a, const struct op *b, enum side side);
double similarity_of_ops(const struct op *a, const struct op *b);

/* Whether both came through the same methods of the user's and the same site, on whatever lines. */
bool similarity_same_path(const struct op *a, const struct op *b);

/*
 * The evidence that two ops are partners, which an alignment maximises the sum of. It is 0 for ops
 * that cannot be. Sets *apart to similarity_of_ops() for any others.
 */
int similarity_score(const struct op *a, const struct op *b, double *apart);
