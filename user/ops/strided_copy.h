/* A way through memory that meets an array's elements in row-major order. */
#pragma once

#include "store/model/op.h"

/* Innermost dimension first. */
struct route {
    int rank;
    int64_t first;
    int64_t sizes[LAYOUT_MAX_RANK], steps[LAYOUT_MAX_RANK];
};

/* Adds the next dimension outwards, merged into the last one if it just carries on from it. */
void route_add(struct route *route, int64_t size, int64_t step);
/* Whether every place on the route lies from 0 to `last`. */
bool route_stays_within(const struct route *route, int64_t last);
/* Moves *place to the next index of the dimensions from `dimension` outwards. False at the end. */
bool route_advance(const struct route *route, int dimension, int64_t *index, int64_t *place);

/* Whether elements of this size lie on it one after another. */
bool route_is_straight(const struct route *route, size_t size);
/* Copies the elements along a route that is not straight. Its steps are in bytes. */
void route_copy(const struct route *route, const uint8_t *from, uint8_t *to, size_t size);
