/* Making one log out of several, but for their values. Private to store/. */
#pragma once

#include "store/read/log_set.h"

/* Creates `log_set->merged`. Ops get new ids in the order of the clock, with every gap kept. */
bool merge_logs(const struct log_set *log_set, GError **error);
