/* Where two runs spent their time. */
#pragma once

#include "analysis/trace.h"

struct op_time {
    const char *name;
    int64_t cpu_ns[RUNS], calls[RUNS];
};

/* Of struct op_time, the largest change in CPU time first. */
GArray *times_by_op(struct trace *const traces[RUNS]);
