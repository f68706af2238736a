/*
 * The stop of a thread that this thread has seized. It is never collected, so that a signal in it
 * goes on its way even if the recorder dies.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Does not wait: si_pid is 0 until the thread has stopped or died. False if it is not ours. */
bool ptrace_stop_peek(pid_t tid, siginfo_t *news);
/* Lets a thread that has stopped go, with the signal that it was about to get, if any. */
bool ptrace_stop_detach(pid_t tid, const siginfo_t *stop);
