/* What differs between the environments of two runs. */
#pragma once

#include "analysis/load/loaded_run.h"

struct change {
    const char *name;
    /* Interned; NULL if unset. Where a run's processes disagree, all their values are listed. */
    const char *values[RUNS];
};

/* Of struct change, by name. */
GArray *changes_between(struct loaded_run *const runs[RUNS]);

/* The names of the settings that have a masked part, which may differ unseen. Interned. */
GPtrArray *changes_masked(struct loaded_run *const runs[RUNS]);
