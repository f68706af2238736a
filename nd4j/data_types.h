/* How libnd4j names the types of elements. */
#pragma once

#include "store/model/dtype.h"

/* Its DataType, as in a "d" argument. 0 for a type that it does not have. */
int data_type_number(const struct dtype *dtype);
/* NULL if there is none. */
const struct dtype *data_type_numbered(double number);

/* Those that stand for it in a shapeInfo. */
uint32_t data_type_flags(const struct dtype *dtype);
/* NULL if they stand for none. */
const struct dtype *data_type_flagged(uint32_t flags);
