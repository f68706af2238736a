/* Where two runs spent their CPU time. */
#pragma once

#include "analysis/compare/op_totals.h"
#include "analysis/query/between.h"

struct time_row {
    const char *name; /* interned */
    int64_t cpu_ns[RUNS], calls[RUNS];
    /* Of the time between ops, which is wall time: the line after it. `name` is the one before. */
    const char *next;
    bool is_between_iterations;
};

enum time_grouping {
    BY_OP,
    /*
     * By the user's line, and by the library's method where the op's site is in one: a library's
     * lines move with each release. A line of the user's that has moved goes by its number in A.
     */
    BY_LINE,
    BY_LAYER, /* leaves out the ops that are in none */
    TIME_GROUPINGS,
};

/* Of struct time_row, the largest change first. */
GArray *times_by(enum time_grouping grouping, GHashTable *const totals[RUNS]);
/* The same for each run's list of struct between, by lines as for BY_LINE. */
GArray *times_between(GArray *const between[RUNS], GHashTable *const totals[RUNS]);

/* From B's totals: what tells the number in A of each of its lines. */
GHashTable *times_moved_lines(GHashTable *totals);
/* `line` is an interned frame_location(). `moved` is NULL for a line of A's. */
const char *times_line_in_a(const char *line, GHashTable *moved);
