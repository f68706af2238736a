/* Telling two ways to one result, which may share the names of ops, from ops that are partners. */
#pragma once

#include "analysis/align/step.h"

/* For the ops between two pairs. Values at most `near` apart count as the same. */
bool rewrites_span(const struct span *between, double near);
/* For two ops of one name: whether they come to one result from inputs of other shapes. */
bool rewrites_op(const struct op *a, const struct op *b, double near);
/* For two ops of such a span: whether both are one call with the same inputs, and so partners. */
bool rewrites_leave_out(const struct op *a, const struct op *b, double near);
