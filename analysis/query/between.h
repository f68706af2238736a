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

/* The same, for a caller that reads the ops anyway. */
struct between_finder *between_finder_new(void);
void between_finder_free(struct between_finder *finder);
void between_add(struct between_finder *finder, const struct op_header *op);
/* The ops that are added next do not follow those before. */
void between_skip(struct between_finder *finder);
/* Once all are added. */
GArray *between_rows(struct between_finder *finder);

/* Whether one step of training ends there and the next begins, which is where data is loaded. */
bool between_is_of_iterations(const struct between *row);
