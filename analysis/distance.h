/* How far apart two arrays of one type and length are. */
#pragma once

#include "analysis/trace.h"

enum evidence {
    EVIDENCE_NONE,      /* a side has no content */
    EVIDENCE_SAME_BITS, /* by their hashes; the values were not read */
    EVIDENCE_VALUES,
    EVIDENCE_SKETCHES, /* the numbers are estimates, good to a factor of about two */
    EVIDENCE_HASHES,   /* they differ, by an unknown amount */
};

struct distance {
    enum evidence evidence;
    double absolute; /* L2; infinite where a NaN, an infinity or a string differs */
    double norm;     /* the larger of the two arrays' */
    /* With EVIDENCE_VALUES: how many elements differ, the first of them, and the furthest apart. */
    int64_t differing, first, worst;
};

struct distance distance_between(struct trace *const traces[RUNS],
                                 const struct array *const arrays[RUNS]);
struct distance distance_of_elements(const struct elements elements[RUNS]);

double distance_relative(const struct distance *distance);
/* Whether the arrays are known to differ, in one bit at least. */
bool distance_differs(const struct distance *distance);

/* How far apart one element is. Two NaNs are not apart at all. */
double distance_at(const struct elements elements[RUNS], size_t index);
