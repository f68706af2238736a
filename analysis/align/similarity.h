/* Quick guesses at whether two ops are each other's partners. Nothing here reads the log. */
#pragma once

#include "analysis/align/trace.h"

/* Values this close are the same ones, whatever noise there has been. */
#define SURELY_NEAR 1e-4

/* A hash of the op's name, and of the types and shapes of its inputs, but for sizes of 1. */
uint32_t similarity_key(const struct op *op);

/* Roughly the relative distance between two arrays; 0 if either has no content. */
double similarity_of_arrays(struct trace *const traces[RUNS], const struct array *a,
                            const struct array *b);
/* The largest of those on one side of two ops, leaving out what they never read. */
double similarity_of_side(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                          enum side side);
double similarity_of_ops(struct trace *const traces[RUNS], const struct op *a, const struct op *b);

/* Whether both came through the same methods of the user's and the same site, on whatever lines. */
bool similarity_same_path(const struct op *a, const struct op *b);
