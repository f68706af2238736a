/* Running an op once: its arrays are laid out in a worker's memory, and its outputs are read back.
 */
#pragma once

#include "replay/variation.h"
#include "replay/worker.h"

struct trial {
    struct reply reply;
    struct elements
        *outputs;    /* if it returned; with no dtype for one that is absent or unreadable */
    GBytes **memory; /* of each of those */
    unsigned count;
};

/* The worker must have been started. NULL if the arrays are too large. */
struct trial *trial_run(struct worker *worker, const struct specimen *specimen,
                        struct variation variation, int64_t timeout_ns);
void trial_free(struct trial *trial);
typedef struct trial Trial;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)
