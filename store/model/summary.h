/*
 * What is known of an array's elements without keeping them. The hash, the sketch's signs and the
 * order of its additions are part of the log's format (store/schema.sql).
 */
#pragma once

#include "store/model/dtype.h"

enum { HASH_BYTES = 16, SKETCH_SUMS = 16 };

struct hash {
    uint8_t bytes[HASH_BYTES];
};

/* The worst that an array holds, from the least to the most. */
enum finiteness { ALL_FINITE, HAS_INF, HAS_NAN };

struct summary {
    int64_t nan, inf;
    bool has_numbers; /* some element is a finite number; if not, the rest is zero */
    double min, max, mean, l2;
    double sketch[SKETCH_SUMS];
};

struct hash hash_of(const struct elements *elements);
bool hash_equal(const struct hash *a, const struct hash *b);

struct summary summary_of(const struct elements *elements);
/* The same bits, with AVX2 or without it. */
struct summary summary_by(const struct elements *elements, bool vectors);

/* A sketch is the elements themselves, if there are no more than its sums and all are finite. */
bool summary_elements(const struct summary *summary, size_t length, double *elements);

/*
 * Estimates the L2 distance between the finite elements of two arrays of one length. It can be 0
 * for arrays that differ, as when two elements of one sum are swapped.
 */
double summary_distance(const struct summary *a, const struct summary *b);
