/* Which element of an input goes into an element of an op's output. */
#pragma once

#include "store/model/op.h"

enum { NOWHERE = -1 };

/*
 * The row-major index of the input's element that lies where that of the output does, or NOWHERE.
 * An op that names no dimensions broadcasts as in NumPy. The input must have a layout.
 */
int64_t broadcast_index(const struct op *op, unsigned position, const struct layout *output,
                        int64_t index);
