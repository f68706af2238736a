/* Holding each element of a result to what its own inputs explain, where the values are known. */
#pragma once

#include "analysis/judge/error_bounds.h"

enum fit {
    FIT_UNKNOWN, /* values are missing, or nothing is known of how the op's elements depend */
    FIT_WITHIN,
    FIT_BEYOND,
};

/* `operands` are those of a pair of ops. With FIT_WITHIN, *allowed is the L2 norm of the bounds. */
enum fit element_bounds_check(struct value_cache *cache, const struct finding *output,
                              const GArray *operands, const struct tolerance *tolerance,
                              double *allowed);
