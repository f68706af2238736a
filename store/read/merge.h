/* Making one log out of several, but for their values. Private to store/. */
#pragma once

#include "store/read/log_set.h"

/* A place in a merged log has, above these bits, the index of the log that holds the values. */
enum { PLACE_BITS = 48 };

/* Creates `job->merged`. Ops get new ids in the order of the clock, with every gap kept. */
bool merge_logs(const struct log_set *log_set, GError **error);
