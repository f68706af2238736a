/*
 * Where two runs spent their CPU time. Some ops hand all their work to libnd4j's workers and sleep,
 * so the time that an op slept stands in for the workers' own, which is not recorded.
 */
#pragma once

#include "analysis/align/alignment.h"

struct time_row {
    const char *name; /* interned */
    int64_t cpu_ns[RUNS], calls[RUNS];
};

/* Each gives struct time_row, the largest change first. */
GArray *times_by_op(struct trace *const traces[RUNS]);
/*
 * By the user's line, and by the library's method where the op's site is in one: a library's lines
 * move with each release. A line of the user's that has moved goes by its number in A.
 */
GArray *times_by_line(struct trace *const traces[RUNS], const struct alignment *alignment);
