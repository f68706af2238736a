/* The ways in which one framework's array may hold the elements of another's. */
#pragma once

#include "store/model/op.h"

/* With more axes than this, not counting those of size 1, no other order is tried. */
enum { MOST_MOVED_AXES = 5 };

/* As in NumPy: array.reshape(shape).transpose(axes). Unused entries are 0. */
struct arrangement {
    int64_t rank;
    int64_t shape[LAYOUT_MAX_RANK], axes[LAYOUT_MAX_RANK];
};

/*
 * Of struct arrangement: those that could turn one shape into another of the same length, where
 * either may have merged neighbouring axes. The first moves nothing.
 */
GArray *arrangements_between(const struct layout *from, const struct layout *to);

bool arrangement_moves(const struct arrangement *arrangement);
/* Writes the elements, which are numbers, in their new row-major order. */
void arrangement_apply(const struct arrangement *arrangement, const struct elements *elements,
                       uint8_t *to);
