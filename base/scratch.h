/* A temporary folder. A child empties it when this process lets go of it, or is killed. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct scratch {
    char *path;
    int lifeline;
    pid_t page_cache;
};

bool scratch_open(struct scratch *scratch, GError **error);
/* It may be all zeros. */
void scratch_close(struct scratch *scratch);
typedef struct scratch Scratch;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_close)
