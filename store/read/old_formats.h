/* The one place that knows what the formats before LOG_FORMAT lack. Private to store/. */
#pragma once

#include "store/database.h"

/*
 * Makes a valid log read as one of LOG_FORMAT, with temporary views that hide its tables. Returns
 * whether it needed any. SQLite folds these into each statement, so they cost nothing.
 */
bool old_format_present(struct database *database);
