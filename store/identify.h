/* Telling logs, and the files that SQLite keeps beside them, from other files. */
#pragma once

#include <stdbool.h>

/* Whether a file is a log, of any format and in any state. */
bool log_is_at(const char *path);
/* The same, and it is the user's own file and no link. Another's could name sources to be read. */
bool log_is_own(const char *path);
/* Whether it is a log's FILE-wal, or one of the other files that SQLite keeps beside a log. */
bool log_part_is_at(const char *path);
