/* Nests the entries and returns in the ring into calls, and writes them under their ops. */
#pragma once

#include "user/calls/call_limit.h"

struct call_nesting;

/* It takes the flood. `origin_ns` is the time on the probes' clock from which start times count. */
struct call_nesting *call_nesting_new(struct log_writer *writer, struct call_limit *call_limit,
                                      int64_t origin_ns);
void call_nesting_free(struct call_nesting *call_nesting);

/* Give it every event. */
void call_nesting_take(struct call_nesting *call_nesting, const void *event, size_t size);
/* Writes the calls that are still running, so that they outlive a kill. */
void call_nesting_flush(struct call_nesting *call_nesting);
/* `lost_events` found no room in the ring. */
void call_nesting_finish(struct call_nesting *call_nesting, int64_t lost_events);
