/* oplog-bpf --check: whether this machine and a process can be recorded, and what to do if not. */
#pragma once

#include "user/options.h"

/* `denial` says why privileges could not be had, or is NULL. Returns the exit status. */
int check_run(const struct options *options, const GError *denial);
