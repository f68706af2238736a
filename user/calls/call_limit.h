/* Counts calls by function, and ends the tracing when there are far more than the log may hold. */
#pragma once

#include "user/calls/tracer.h"

struct call_limit;

struct call_limit *call_limit_new(struct tracer *tracer, struct log_writer *writer,
                                  struct messages *messages, int64_t most_calls);
void call_limit_free(struct call_limit *call_limit);

/* Counts a call. Returns its function, which the log then has, or NULL if it is left out. */
const struct function *call_limit_admit(struct call_limit *call_limit, uint32_t number, int64_t op);
/* Stores the count of those left out so far. */
void call_limit_flush(struct call_limit *call_limit);
/* Says what was left out, if it has not yet. */
void call_limit_finish(struct call_limit *call_limit);
