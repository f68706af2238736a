/*
 * The running totals of a summary. Private to store/.
 *
 * Each is kept in SKETCH_SUMS lanes, and element i goes to lane i % SKETCH_SUMS. The order of the
 * additions is then the same with vectors and without, and so are the bits of the result.
 */
#pragma once

#include "store/model/summary.h"

enum { SIGN_BITS = 64 };

struct totals {
    double sketch[SKETCH_SUMS], sum[SKETCH_SUMS], squares[SKETCH_SUMS];
    double min, max;
    int64_t nan, inf;
};

/* The sketch's signs for the SIGN_BITS elements that include this one: SplitMix64's outputs. */
static inline uint64_t sketch_signs(size_t element)
{
    uint64_t z = (element / SIGN_BITS + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}
