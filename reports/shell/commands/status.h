#pragma once

#include "reports/shell/session.h"

/* The line above the prompt: the current log, and its ops, sites, arrays and warnings. */
void status_print(struct session *session);
