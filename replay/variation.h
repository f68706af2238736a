/* The ways in which an op is run again, each with something changed that should not matter. */
#pragma once

#include "replay/specimen.h"

/* No array that is replayed spans more bytes than this many bits can count. */
enum { MOST_SPAN_BITS = 36 };

/* With all of it 0, the op runs as it was recorded. */
struct variation {
    bool is_contiguous; /* every array, in row-major order */
    bool is_float64;    /* every array and argument of floats */
    bool is_prefilled;  /* outputs and unread inputs hold something else than zeros */
    guint32 nudge;      /* a seed, with which inputs move by a few units in the last place */
};

/* False if it would change nothing, or something that does matter to this op. */
bool variation_applies(const struct specimen *specimen, struct variation variation);

/* Sets *layout, and returns the array with it. Arrays that shared memory still do. */
struct array variation_of_array(const struct specimen *specimen, struct variation variation,
                                enum side side, unsigned position, struct layout *layout);

/*
 * What an array holds before the op: none of its data if that is zeros. Any memory that this takes
 * goes into `memory`.
 */
struct elements variation_of_values(const struct specimen *specimen, struct variation variation,
                                    enum side side, unsigned position, GPtrArray *memory);
struct elements variation_of_argument(const struct specimen *specimen, struct variation variation,
                                      const struct argument *argument, GPtrArray *memory);
