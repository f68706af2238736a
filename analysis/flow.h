/* Which ops wrote what an op reads, by the addresses of their arrays. */
#pragma once

#include "analysis/align/trace.h"
#include "analysis/ops/overlap.h"

/* Whether one of an op's inputs, or outputs, shares an element with an array. */
bool flow_touches(const struct op *op, enum side side, const struct array *array);

/*
 * The ops whose results an input holds, the latest first. There are none if no op wrote it, or if
 * it has changed since the last one did.
 */
GPtrArray *flow_writers(const struct trace *trace, const struct op *op, const struct array *input);

/* Whether one of the next ops reads an output before it is written over. */
bool flow_is_read(const struct trace *trace, const struct op *op, const struct array *output);
