/* Which time round a loop an op belongs to, where no iteration is recorded. */
#pragma once

#include "analysis/compare/op_totals.h"

struct passes;

struct passes *passes_new(struct log_reader *reader, GHashTable *totals);
void passes_free(struct passes *passes);

/*
 * Which pass through the user's line ran the op, counting from 1: for `net.fit`, the training step.
 * A log does not mark where a pass ends, so this is inferred from how that line's ops repeat.
 */
int64_t passes_number(struct passes *passes, const struct op *op);
