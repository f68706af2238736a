/*
 * Stopping one thread for as long as the user likes. It is a ptrace stop, which takes no CPU and
 * which the kernel ends when the thread that made it ends. So all of this is for one thread.
 */
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct halts;

struct halts *halts_new(void);
void halts_free(struct halts *halts);

/* The thread stops as it leaves the probe that holds it. */
bool halts_begin(pid_t tid, GError **error);
/* Lets it run on, which can be done only once it has stopped: halts_tend() then sees to it. */
void halts_end(struct halts *halts, pid_t tid);
/* Call it often. */
void halts_tend(struct halts *halts);

/* Whether it was killed in its stop. Its process cannot end until this has been asked. */
bool halts_reap(pid_t tid);
