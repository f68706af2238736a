/*
 * Pairing the streams of two runs, in whichever processes they ran, and aligning each pair. A
 * stream is a thread, or those tasks of a pool's thread that follow each other in both runs.
 */
#pragma once

#include "analysis/align/step.h"
#include "analysis/load/loaded_run.h"

struct stream_pair {
    struct span span; /* one with no partner has no ops on that side */
    guint first_step, steps;
};

struct streams {
    GArray *pairs;  /* of struct stream_pair */
    GArray *steps;  /* of struct step, pair by pair */
    bool are_tasks; /* and not whole threads */
    GPtrArray *threads[RUNS];
};

/*
 * For the pending ops. Threads pair whole, unless task by task more ops find a partner with their
 * values. `partners` has those of B's threads that A's are known to pair with.
 */
struct streams *streams_new(struct loaded_run *const runs[RUNS], GHashTable *partners);
void streams_free(struct streams *streams);
