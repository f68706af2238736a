/* Counting ops and their time. */
#pragma once

#include "analysis/query/filter.h"

/* Some ops. `first` is the earliest of them, and has whatever they have in common. */
struct tally {
    struct glance first;
    int64_t ops, troubled;
    int64_t total_ns, longest_ns; /* of wall time, in those that ended */
    int64_t slowest;              /* its id */
};

/* Of struct tally: the ops that pass, by name, stack and thread at once, the earliest first. */
GArray *tally_ops(struct log_reader *reader, const struct filter *filter);

enum tally_key {
    TALLY_NAME,
    TALLY_SITE,
    TALLY_LINE, /* the user's own: stack_headline() */
    TALLY_THREAD,
    TALLY_STACK_AND_NAME,
};

/* Merges those with the same key. The earliest come first. */
GArray *tally_by(const GArray *tallies, enum tally_key key);
struct tally tally_sum(const GArray *tallies);
/* *sum may be all zeros. */
void tally_add(struct tally *sum, const struct tally *more);

/* How many sites they have between them. */
int64_t tally_count_sites(const GArray *tallies);

gint tally_compare_time(gconstpointer a, gconstpointer b); /* the costliest first */

/* The ops that pass, by their names and the types and shapes of their arrays; the earliest first.
 */
GArray *tally_shapes(struct log_reader *reader, const struct filter *filter, int64_t most_ops,
                     bool by_stack);
