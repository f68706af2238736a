/* How far apart two arrays of one type and length are. */
#pragma once

#include "analysis/compare/values.h"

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
    /*
     * The same with outsized elements, such as masks and timestamps, scaled down to the size of the
     * rest, which would hide behind them. Sketches give only the most that the first can be.
     */
    double trimmed_absolute, trimmed_norm;
    bool trimmed_is_limit;
    double peak; /* the worst element's difference, over its size or a typical element's */
    /* With EVIDENCE_VALUES: how many elements differ, the first of them, and the furthest apart. */
    int64_t differing, first, worst;
};

/* Two arrays of n elements agree if their L2 distance is at most rtol * norm + atol * sqrt(n). */
struct tolerance {
    double rtol, atol;
    double resolution; /* of values that were rounded as text: always allowed, even in a cause */
};

#define DEFAULT_RTOL 1e-3

/* Measures arrays, and remembers the last few thousand. */
struct distances;

struct distances *distances_new(struct loaded_run *const runs[RUNS], struct value_cache *values);
void distances_free(struct distances *distances);

/* Arrays with equal hashes are never read. */
struct distance distances_between(struct distances *distances, const struct array *a,
                                  const struct array *b);
/* Of two lists of elements that are in no log, such as those of arrays that have been sorted. */
struct distance distance_of_values(const struct values *values);

/* The larger of the plain and the trimmed relative error, as far as that is known. */
double distance_relative(const struct distance *distance);
/* The most that it can be. */
double distance_relative_limit(const struct distance *distance);
/* Whether the arrays are known to differ, in one bit at least. */
bool distance_differs(const struct distance *distance);
bool distance_is_past(const struct distance *distance, const struct layout *layout,
                      const struct tolerance *tolerance);

/* An array's norm without its outsized elements, or rather the most that this can be. */
double distance_trimmed_norm(const struct fingerprint *fingerprint, int64_t length);

/* How far apart one element is. Two NaNs are not apart at all. */
double distance_at(const struct elements elements[RUNS], size_t index);
