/* What differs between the environments of two runs. */
#pragma once

#include "analysis/trace.h"

struct change {
    const char *name;
    /* Interned; NULL if unset. Where a run's processes disagree, all their values are listed. */
    const char *values[RUNS];
};

/* Of struct change, by name. */
GArray *changes_between(struct trace *const traces[RUNS]);
