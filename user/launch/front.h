/* The oplog-bpf that the user started, when the recorder is another process. It needs no privilege.
 */
#pragma once

#include "user/options.h"

/* Returns the exit status: the command's, if there is one and it ran. */
int front_run(const struct options *options);
