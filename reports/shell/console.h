/* The shell at a terminal. */
#pragma once

#include "reports/shell/session.h"

/* Reads and runs commands until `exit` or the end of the input. */
void console_run(struct session *session);
/* One command, with Ctrl-C and the pager as in the console. Returns its exit status. */
int console_run_once(struct session *session, char **words);
