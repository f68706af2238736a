/* What a file must pass before its tables are read. Private to store/. */
#pragma once

#include "store/database.h"

/* It is a log of a known format, and nothing in its schema runs when a table is read or changed. */
bool validate_log(struct database *database, GError **error);
