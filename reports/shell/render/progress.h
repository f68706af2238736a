/* A line on the terminal that says how far a long pass over a log has come. */
#pragma once

#include "store/read/reader.h"

struct progress;

/* Shows nothing for the first moment, nor unless standard error is a terminal. */
struct progress *progress_start(struct log_reader *reader, const char *doing);
/* Wipes the line. */
void progress_end(struct progress *progress);
typedef struct progress Progress;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_end)
