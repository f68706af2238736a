/* Reading what a user names: a log, or a folder of logs as one run. */
#pragma once

#include "store/read/reader.h"

struct log_reader *log_reader_open(const char *path, GError **error);
