/* The oplog-bpf that the user started, if the recorder is another process. It is unprivileged. */
#pragma once

#include "user/options.h"

/* Returns the exit status: the command's, if there is one and it ran. */
int client_run(const struct options *options);
