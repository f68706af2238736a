/* Evidence that an element jumped because noise took its inputs across a threshold, or a tie. */
#pragma once

#include "analysis/judge/element_bounds.h"

/*
 * Whether the inputs of one element lie on two sides of a threshold: each other, an argument of
 * the op, or a multiple of a half, where all the others that ops have lie.
 */
bool flips_straddle(const struct op *op, const struct element *inputs, size_t count);

/* Whether wherever two runs pick other indexes, the two elements are within their noise. */
enum fit flips_explain_picks(const struct layout *layout, const struct values *input,
                             const struct values *picks);

/* Whether each result that is further apart than allowed lost or won such a tie to another. */
bool flips_explain_routes(const struct values *input, const struct values *results, double allowed,
                          double allowed_share);

/* Whether two arrays would be within an L2 distance, but for a few elements. */
bool flips_are_few(const struct values *values, double allowed);
