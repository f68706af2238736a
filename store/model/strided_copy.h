/* A way through memory that meets an array's elements in row-major order. */
#pragma once

#include "store/model/op.h"

/* Innermost dimension first. */
struct strided_copy {
    int rank;
    int64_t first;
    int64_t sizes[LAYOUT_MAX_RANK], steps[LAYOUT_MAX_RANK];
};

/* Adds the next dimension outwards, merged into the last one if it just carries on from it. */
void strided_copy_add(struct strided_copy *strided_copy, int64_t size, int64_t step);
/* Whether every place of the copy lies from 0 to `last`. */
bool strided_copy_stays_within(const struct strided_copy *strided_copy, int64_t last);
/* Moves *place to the next index of the dimensions from `dimension` outwards. False at the end. */
bool strided_copy_advance(const struct strided_copy *strided_copy, int dimension, int64_t *index,
                          int64_t *offset);

/* Whether elements of this size lie on it one after another. */
bool strided_copy_is_straight(const struct strided_copy *strided_copy, size_t size);
/* Copies the elements of a copy that is not contiguous. Its steps are in bytes. */
void strided_copy_copy(const struct strided_copy *strided_copy, const uint8_t *from, uint8_t *to,
                       size_t size);
/* The other way: from elements in row-major order to their places. It may be contiguous. */
void strided_copy_scatter(const struct strided_copy *strided_copy, const uint8_t *from, uint8_t *to,
                          size_t size);
