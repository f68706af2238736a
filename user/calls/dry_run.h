/* oplog-bpf --dry-run, which needs no more than the right to look at the process. */
#pragma once

#include "user/options.h"

/* Prints the functions that --trace-calls picks. Returns the exit status. */
int dry_run(const struct options *options);
