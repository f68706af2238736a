/* How the peak of off-heap memory differs between two runs. */
#pragma once

#include "analysis/compare/times.h"
#include "analysis/memory/usage.h"

struct peak_row {
    const char *line; /* interned; NULL for all lines together */
    enum allocation_kind kind;
    int64_t bytes[RUNS];
};

/*
 * Of struct peak_row: that of all lines, and then the largest change first. Each process counts at
 * its own peak. It is empty unless both logs have allocations.
 */
GArray *peaks_by_line(struct log_reader *const readers[RUNS], GHashTable *const totals[RUNS]);
