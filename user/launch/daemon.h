/*
 * The recorder as a process of its own, behind the oplog-bpf that the user started. It has its own
 * session, so that the terminal, its input and its signals stay the command's.
 */
#pragma once

#include "base/error.h"

/*
 * Starts it, through sudo if this process may not load probes. Returns the control socket, or -1.
 * It speaks on standard error, unless what it prints is the `result`.
 */
int daemon_start(bool result, GError **error);

/* The main() of the process that sudo runs. */
int daemon_call(const char *control_name);
