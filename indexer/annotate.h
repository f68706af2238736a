/* oplog-index --trace. */
#pragma once

#include "store/sources/index.h"

/* Prints the stack trace in a file, or "-", with each frame's source line and its sites marked. */
bool annotate_stack_trace(struct log_index *index, const char *path, GError **error);
