/* Showing where a live program stands. */
#pragma once

#include "reports/shell/command.h"

/* That it is stopped, and at which op; that it runs; or how its recording ended. */
bool stop_show(struct request *request, GError **error);

/* The op at which it is stopped, if the current log is that program's; or NO_OP. */
int64_t stop_op(struct session *session);
