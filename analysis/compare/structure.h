/* How a pair of ops differs in ways that need no values: a failure, or other shapes. */
#pragma once

#include "analysis/compare/finding.h"

bool structure_has_failed(const struct op *op);

/* Dimensions of size 1 alone, as where a [1,n] has become an [n] throughout, are no difference. */
struct finding structure_compare(const struct op *const ops[RUNS]);

/* Whether two arrays have one type and shape, leaving out dimensions of size 1. */
bool structure_same_but_for_ones(const struct array *first, const struct array *second);
/* The first input whose shape differs in any way, to explain results that do. */
struct finding structure_other_inputs(const struct op *const ops[RUNS]);
