/* The first NaN or Inf of an array. */
#pragma once

#include "analysis/checks/warning.h"
#include "store/read/reader.h"

/* Of an input that no op wrote. */
struct nonfinite_origin origin_received(struct log_reader *reader, const struct op *op,
                                        unsigned position, enum sender sender);

/* Of an output. False if all of them are what the memory held before, and no op's results. */
bool origin_made(struct log_reader *reader, const struct op *op, unsigned position,
                 struct nonfinite_origin *origin);
