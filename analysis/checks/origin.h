/* The first NaN or Inf of an array, and the numbers that it came from, in words. */
#pragma once

#include "store/read/reader.h"

/* Of an input that no op wrote. The `source` follows the word "from". */
GString *origin_received(struct log_reader *reader, const struct op *op, unsigned position,
                         const char *source);

/* Of an output. NULL if all of them are what the memory held before, and no op's results. */
GString *origin_made(struct log_reader *reader, const struct op *op, unsigned position);
