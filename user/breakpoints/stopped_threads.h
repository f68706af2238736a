/*
 * Stopping one thread for as long as the user likes. It is a ptrace stop, which takes no CPU and
 * which the kernel ends when the thread that made it ends. So all of this is for one thread.
 */
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct stopped_threads;

struct stopped_threads *stopped_threads_new(void);
void stopped_threads_free(struct stopped_threads *stopped_threads);

/* The thread stops as it leaves the probe that holds it. */
bool stopped_threads_begin(pid_t tid, GError **error);
/* Lets it run on, which can be done only once it has stopped: stopped_threads_tend() then sees to
 * it. */
void stopped_threads_end(struct stopped_threads *stopped_threads, pid_t tid);
/* Call it often. */
void stopped_threads_tend(struct stopped_threads *stopped_threads);

/* Whether it was killed in its stop. Its process cannot end until this has been asked. */
bool stopped_threads_reap(pid_t tid);
