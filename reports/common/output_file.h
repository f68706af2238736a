/* A file that the user names for an export or a report. It holds the program's data, as a log does.
 */
#pragma once

#include "base/error.h"

/*
 * Opens it for writing, and changes nothing in it yet. Refuses a log, and a file whose owner is
 * someone else, who could read it. `option` is the one that named it. Returns -1 on failure.
 */
int output_file_open(const char *option, const char *path, bool *created, GError **error);

/* Empties it, and makes it as private as a new one. A pipe or a device stays as it is. */
bool output_file_clear(int fd);
