/* Pairing the threads of two runs, in whichever processes they ran. */
#pragma once

#include "analysis/trace.h"

/* The ops of two threads that did the same work. A thread with no partner faces an empty list. */
struct stream_pair {
    GPtrArray *ops[RUNS];
};

/*
 * Of struct stream_pair. Names and starting order change from run to run, so threads pair by how
 * their first ops look, and by name and order only where that does not tell.
 */
GArray *streams_pair(struct trace *const traces[RUNS]);
