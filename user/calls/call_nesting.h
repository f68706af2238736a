/* Nests the entries and returns in the ring into calls, and writes them under their ops. */
#pragma once

#include "user/calls/call_limit.h"

struct nester;

/* It takes the flood. `origin_ns` is the time on the probes' clock from which start times count. */
struct nester *nester_new(struct log_writer *writer, struct flood *flood, int64_t origin_ns);
void nester_free(struct nester *nester);

/* Give it every event. */
void nester_take(struct nester *nester, const void *event, size_t size);
/* Writes the calls that are still running, so that they outlive a kill. */
void nester_flush(struct nester *nester);
/* `lost_events` found no room in the ring. */
void nester_finish(struct nester *nester, int64_t lost_events);
