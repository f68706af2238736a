/* `warning rm`, for a log and for an AOT cache. */
#pragma once

#include "reports/shell/request.h"

/* Adds all of the numbers to the set, or none. They go up to `highest`; `holder` is "log" or
 * "cache". */
bool dismiss_warnings(const struct request *request, char **numbers, guint highest,
                      GHashTable *dismissed, const char *holder, GError **error);
