/* Where one parameter of a layer lies in its network's flat vector of parameters or gradients. */
#pragma once

#include "store/model/op.h"

struct parameter {
    int64_t process;
    int64_t first_op;         /* during which its vector was first seen */
    const char *layer, *name; /* interned */
    bool is_gradient;
    struct layout layout;
    uint64_t buffer, buffer_bytes; /* the memory of the whole vector */
    int64_t start;                 /* of its first element, in bytes from `buffer` */
};

/* Whether it has elements, and room for them end to end in its vector. The rest need that. */
bool parameter_is_sound(const struct parameter *parameter);
uint64_t parameter_bytes(const struct parameter *parameter);
/* The row-major index of its element at an address, or -1. */
int64_t parameter_element_at(const struct parameter *parameter, uint64_t address);
