/*
 * Putting a thread that wants to free memory to sleep, for as long as a delayed op needs that
 * memory. It is a ptrace stop, kept by a small process of its own: if the recorder dies, the ops
 * that it had stopped run on at once, and the frees must come after them.
 */
#pragma once

#include "user/probes/probes.h"

struct parking;

struct parking *parking_new(const struct probes *probes);
/* Threads that still sleep wake when their guards end, or a second after this process has. */
void parking_free(struct parking *parking);

/* Does not wait. The request gets its answer, which is PAUSE_GOES_ON if ptrace is refused. */
void parking_park(struct parking *parking, const struct park_request *request);
/* Call this now and then. */
void parking_reap(struct parking *parking);
