/* Which steps of a window are final, whatever ops come after it. */
#pragma once

#include "analysis/align/threads.h"

/* A flag for each of the streams' steps, for the caller to free. Notes the threads that pair for
 * good. */
bool *settling_find(struct loaded_run *const runs[RUNS], const struct streams *streams,
                    bool is_full, GHashTable *partners);
