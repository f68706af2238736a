/* Where threads spent their time outside ops. */
#pragma once

#include "analysis/query/filter.h"

/* The times from an op of one kind to its thread's next, of another. The ops are the first such. */
struct between {
    struct op_header after, before;
    int64_t count, duration_ns;
};

/* Of struct between, the longest first: by both ops' names, lines and sites. */
GArray *between_ops(struct log_reader *reader, const struct filter *filter);

/* Whether one step of training ends there and the next begins, which is where data is loaded. */
bool between_is_of_iterations(const struct between *row);
