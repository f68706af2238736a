/* How close a recorded array is to one from elsewhere, of the same length and any type of number.
 */
#pragma once

#include "store/model/summary.h"

struct closeness {
    /* The L2 distance over the larger norm. A NaN or an infinity counts as 0. */
    double error;
    int64_t nonfinite; /* elements that differ, and are not finite in one of the two */
    bool is_equal;     /* in every element, which an error of 0 does not show for large integers */
    bool is_estimate;
};

/*
 * Masks and timestamps would hide the elements beside them, so those are also measured by
 * themselves, and the larger error counts.
 */
struct ordinary_part {
    double limit; /* of their magnitudes; infinite if the array has nothing outsized */
    double norm;
};

struct ordinary_part ordinary_part_of(const struct elements *elements);

struct summarised {
    const struct summary *summary;
    const struct elements *elements;
};

struct closeness closeness_of_values(struct summarised given, struct summarised recorded,
                                     const struct ordinary_part *ordinary);
struct closeness closeness_of_summaries(const struct summary *given, const struct summary *recorded,
                                        int64_t length, const struct ordinary_part *ordinary);

/* The least that the error can be, whatever the order of the elements. It is quick. */
double closeness_bound(const struct summary *a, const struct summary *b, int64_t length);
/* The error of the arrays as wholes, nearly always to a factor of two. */
double closeness_estimate(const struct summary *a, const struct summary *b, int64_t length);
