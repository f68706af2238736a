/* What becomes of a log that is where a new one is to go. Private to store/. */
#pragma once

#include "base/error.h"

/* Keeps it as "path.old", so that the name is free. True also if there is none. */
bool old_log_keep(const char *path, GError **error);

/* The user's own log with sources and no ops stays in place: as log_file_create(). Otherwise -1. */
int old_log_reuse(const char *path);
