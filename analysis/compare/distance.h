/* How far apart two arrays of one type and length are. */
#pragma once

#include "analysis/align/trace.h"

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

/* Measures arrays, and remembers the last few thousand: most inputs were just some op's outputs. */
struct distances;

struct distances *distances_new(struct trace *const traces[RUNS]);
void distances_free(struct distances *distances);

/* Arrays with equal hashes are never read. */
struct distance distances_between(struct distances *distances, const struct array *a,
                                  const struct array *b);

double distance_relative(const struct distance *distance);
/* Whether the arrays are known to differ, in one bit at least. */
bool distance_differs(const struct distance *distance);

/* How far apart one element is. Two NaNs are not apart at all. */
double distance_at(const struct elements elements[RUNS], size_t index);
