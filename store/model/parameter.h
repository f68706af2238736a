/* Where one parameter of a layer lies in its network's flat vector of parameters or gradients. */
#pragma once

#include "store/model/op.h"

struct parameter {
    int64_t process;
    int64_t first_op;         /* during which it was seen there */
    const char *layer, *name; /* interned */
    bool is_gradient;
    struct layout layout;
    uint64_t buffer, buffer_bytes; /* the memory of the whole vector */
    int64_t start;                 /* of its first element, in bytes from `buffer` */
};
