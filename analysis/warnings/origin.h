/* The first NaN or Inf of an array, and the numbers that it came from, in words. */
#pragma once

#include "store/reader.h"

/* Of an input that no op wrote. With `has_gaps`, the log may lack the op that did. */
GString *origin_received(struct log_reader *reader, const struct op *op, unsigned position,
                         bool has_gaps);

/* Of an output. NULL if all of them are what the memory held before, and no op's results. */
GString *origin_made(struct log_reader *reader, const struct op *op, unsigned position);
