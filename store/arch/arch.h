/*
 * All that the reading programs know of a processor. The Makefile builds the file of this folder
 * that is named after the compiler's target, or else portable.c. No result may depend on which.
 */
#pragma once

#include "store/model/summary_internal.h"

/* xxHash, which on x86 can choose its vector instructions as it runs. */
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

/*
 * Each adds `count` elements, of which the first is number `first`; both are multiples of
 * SIGN_BITS. False, and nothing is added, unless all are finite.
 */
struct vector_sums {
    bool (*add_floats)(struct totals *totals, const void *floats, size_t first, size_t count);
    bool (*add_doubles)(struct totals *totals, const void *doubles, size_t first, size_t count);
};

/* NULL if this processor has none. */
const struct vector_sums *arch_vector_sums(void);
