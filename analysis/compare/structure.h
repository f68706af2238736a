/* What differs between two ops apart from their values. */
#pragma once

#include "analysis/compare/finding.h"

bool structure_has_failed(const struct op *op);
/* Whether two arrays have the same type, and the same shape but for sizes of 1. */
bool structure_same_but_for_ones(const struct array *a, const struct array *b);
/* The same, whatever their types. */
bool structure_same_sizes(const struct layout *a, const struct layout *b);
/* The first array on one side that has another type or shape, even by a size of 1; or none. */
struct finding structure_other_shapes(const struct op *const ops[RUNS], enum side side);
/* Whether two views are alike but for where they start in buffers of one size. */
bool structure_other_part(const struct array *a, const struct array *b);
