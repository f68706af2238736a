/* The native stacks of running ops: of their own threads, and of libnd4j's workers. */
#pragma once

#include "user/crashes/running.h"

/*
 * Of struct snapshot, each a copy of `facts` filled in, for the first `wanted` of the struct
 * running. An op's own thread comes before its workers. One that serves no op in particular counts
 * for all.
 */
GPtrArray *threads_snapshot(struct libraries *libraries, const GArray *running, guint wanted,
                            const struct snapshot *facts);
