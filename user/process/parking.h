/*
 * Putting a thread that waits in a probe to sleep, where the wait may be long. In a probe it spins,
 * which takes a core, needs a deadline, and keeps the kernel from changing anybody's probes.
 *
 * It sleeps in a ptrace stop, kept by a small process of its own: the keeper. So the stop can end
 * while the recorder is stopped, and can outlast its death by a moment. Where ptrace is refused,
 * the thread goes on spinning.
 */
#pragma once

#include "user/probes/probes.h"

/* These three return the keeper, or 0, and do not wait. */

/*
 * Until no guard holds frees back; then the keeper ends. If the recorder dies, the ops that it had
 * stopped run on at once, and the thread a second after them.
 */
pid_t parking_until_unguarded(const struct probes *probes, const struct park_request *request);
/* Until parking_end(). If the recorder falls silent first, the hold has failed, as in a probe. */
pid_t parking_until_ended(const struct probes *probes, const struct request *request);
/* Until parking_release(). If the recorder falls silent first, the keeper zeroes `*mark` and ends.
 */
pid_t parking_until_released(const struct probes *probes, const struct request *request,
                             volatile __u64 *mark);

/* Lets the thread go on, and leaves its keeper to be reaped. */
void parking_release(pid_t keeper);
/* Lets the thread go on, if it sleeps. Answer its request afterwards, in case it does not. */
void parking_end(pid_t keeper);
/* Call this now and then for a keeper that ends by itself. True once it has. */
bool parking_reap(pid_t keeper);
