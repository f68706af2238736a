/* Counting ops and their time. */
#pragma once

#include "analysis/query/filter.h"

/* Some ops. `first` is the earliest of them, and has whatever they have in common. */
struct total {
    struct op_header first;
    int64_t ops, troubled;
    int64_t total_ns, longest_ns; /* of wall time, in those that ended */
    int64_t slowest;              /* its id */
};

/* Of struct total: the ops that pass, by name, stack, thread and scope; the earliest first. */
GArray *total_ops(struct log_reader *reader, const struct filter *filter);

enum total_key {
    TOTAL_NAME,
    TOTAL_SITE,
    TOTAL_LINE, /* the user's own: stack_headline() */
    TOTAL_THREAD,
    TOTAL_STACK_AND_NAME,
    /* Ops that have no such thing are left out. */
    TOTAL_LAYER,
    TOTAL_VARIABLE,
    TOTAL_PHASE,
    TOTAL_ITERATION, /* these two only in total_ops_by() */
    TOTAL_TEST,
};

/* The ops that pass, by one key; the earliest first. It counts those that it leaves out. */
GArray *total_ops_by(struct log_reader *reader, const struct filter *filter, enum total_key key,
                     int64_t *left_out);

/* Merges those with the same key. The earliest come first. */
GArray *total_by(const GArray *tallies, enum total_key key);
struct total total_sum(const GArray *tallies);
/* *sum may be all zeros. */
void total_add(struct total *sum, const struct total *more);

/* How many sites they have between them. */
int64_t total_count_sites(const GArray *tallies);

gint total_compare_time(gconstpointer a, gconstpointer b); /* the costliest first */

/* The ops that pass, by their names and the types and shapes of their arrays; the earliest first.
 */
GArray *total_shapes(struct log_reader *reader, const struct filter *filter, int64_t most_ops,
                     bool by_stack);
