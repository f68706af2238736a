/* One recording, from loading the probes to the closing summary. It needs privileges. */
#pragma once

#include "user/options.h"

enum { NO_CONTROL = -1 };

/*
 * Records `root` and its later children. With a command in the options, `root` is the process that
 * will exec it once `control` says that all is ready. Returns the exit status.
 */
int recorder_run(const struct options *options, pid_t root, int control);
