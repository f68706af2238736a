/*
 * What part of a network's flat vector of parameters or gradients an array views, in words. `array`
 * is one of the op's own. Both return NULL for any other memory, and neither ends a reader's pass.
 */
#pragma once

#include "store/read/reader.h"

/* "W[3,7] of layer 'middle'", or "the gradient of" that, for the element with a row-major index. */
char *parameter_text(struct log_reader *reader, const struct op *op, const struct array *array,
                     int64_t index);

/* "W of layer 'middle'", "part of" that, or "W of layer 'encoder' to b of layer 'head'". */
char *parameter_range_text(struct log_reader *reader, const struct op *op,
                           const struct array *array);
