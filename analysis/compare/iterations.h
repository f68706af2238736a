/* Which time round a loop an op belongs to. */
#pragma once

#include "analysis/align/trace.h"

struct passes;

struct passes *passes_new(const struct trace *trace);
void passes_free(struct passes *passes);

/*
 * Which pass through the user's line ran the op, counting from 1: for `net.fit`, the training step.
 * A log does not mark where a pass ends, so this is inferred from how that line's ops repeat.
 */
int64_t passes_number(struct passes *passes, const struct op *op);
