/* The little that is kept in memory of a content: enough to tell equal ones, and guess at near
 * ones. */
#pragma once

#include "store/read/reader.h"

struct fingerprint {
    struct hash hash;
    int64_t offset; /* as in struct content */
    double l2, min, max;
    float halves[2]; /* the sums of the sketch's halves, over l2 */
    bool has_numbers, has_nan, has_inf;
};

struct fingerprint fingerprint_of(const struct content *content);
/* Fills in *storage and returns it; or NULL if the array has no content. */
const struct fingerprint *fingerprint_read(struct log_reader *reader, const struct array *array,
                                           struct fingerprint *storage);

/* Whether two arrays of one length seem to hold the same elements, in whatever order. */
bool fingerprint_same_elements(const struct fingerprint *a, const struct fingerprint *b);
/* The least L2 distance that two arrays of one length can have, in whatever order. */
double fingerprint_least_distance(const struct fingerprint *a, const struct fingerprint *b);
/* False if the part has an element that the whole cannot have. */
bool fingerprint_may_hold(const struct fingerprint *whole, const struct fingerprint *part);
/* False for what programs make anywhere, such as zeros or a 0.5: an equal array is no copy of it.
 */
bool fingerprint_is_distinctive(const struct fingerprint *fingerprint, const struct dtype *dtype);

/* Whether it has so few decimal digits, in its type, that it was written and not computed. */
bool number_is_round(double number, const struct dtype *dtype);
