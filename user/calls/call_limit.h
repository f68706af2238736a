/* Counts calls by function, and ends the tracing when there are far more than the log may hold. */
#pragma once

#include "user/calls/tracer.h"

struct flood;

struct flood *flood_new(struct tracer *tracer, struct log_writer *writer, struct voice *voice,
                        int64_t most_calls);
void flood_free(struct flood *flood);

/* Counts a call. Returns its function, which the log then has, or NULL if it is left out. */
const struct function *flood_admit(struct flood *flood, uint32_t number, int64_t op);
/* Stores the count of those left out so far. */
void flood_flush(struct flood *flood);
/* Says what was left out, if it has not yet. */
void flood_finish(struct flood *flood);
