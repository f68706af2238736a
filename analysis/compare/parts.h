/* The parts in which two runs are compared: each test by itself, or what the user has chosen. */
#pragma once

#include "analysis/load/loaded_run.h"
#include "analysis/query/filter.h"

struct part {
    const char *test; /* interned; NULL for the ops that are in none */
    int64_t repetition;
    GArray *ranges[RUNS]; /* of struct id_range; empty where only the other run has the test */
};

/* Of struct part: that of no test, those of A's tests in its order, and those that only B has. */
GArray *parts_find(struct loaded_run *const runs[RUNS], const struct filter *const only[RUNS]);

static inline bool part_is_compared(const struct part *part)
{
    return !part->test || (part->ranges[A]->len && part->ranges[B]->len);
}
