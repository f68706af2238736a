/* Checking one op by running it again. */
#pragma once

#include "replay/change.h"

enum check {
    CHECK_REPEAT,    /* as it was recorded, on the library that ran it */
    CHECK_LAYOUT,    /* with contiguous arrays */
    CHECK_PRECISION, /* in float64 */
    CHECK_THREADS,
    CHECK_UNWRITTEN, /* with other contents in the memory that it should not read */
    CHECK_RELEASE,   /* as it was recorded, on another library */
    CHECKS,
};

extern const char *const check_names[CHECKS + 1]; /* ends with NULL */

/* An op that did something else. */
struct deviation {
    enum check check;
    struct reply reply;   /* of the run that did */
    struct change change; /* if that and the one before both returned */
    int threads[2];       /* before and after */
};

/* What came of replaying one op on one library. */
struct replayed {
    enum skip skip;
    bool has_same_bits;  /* as the recording */
    bool is_compared;    /* with the recording, which may lack its results */
    int64_t duration_ns; /* the best, or NO_TIME */
    unsigned count;
    struct deviation deviations[CHECKS];
};

struct replay_limits {
    int64_t timeout_ns;   /* or 0 for one that follows the op's own time */
    int64_t memory_bytes; /* or 0 for half of the machine's */
};

struct replayer;

struct replayer *replayer_new(struct replay_limits limits);
void replayer_free(struct replayer *replayer);
typedef struct replayer Replayer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replayer, replayer_free)

/* These libraries are the replayer's, and have been seen to load. */
struct native_library *replayer_add_library(struct replayer *replayer, const char *name,
                                            GError **error);
/* The published build that a process ran. */
struct native_library *replayer_library_of(struct replayer *replayer, const struct run *run,
                                           const struct process *process, GError **error);

/* `checks` has a bit for each of those before CHECK_RELEASE. They fail only if no worker starts. */
bool replayer_vary(struct replayer *replayer, const struct specimen *specimen,
                   struct native_library *library, unsigned checks, struct replayed *replayed,
                   GError **error);
/* It runs the op `runs` times, for its best time. */
bool replayer_try_on(struct replayer *replayer, const struct specimen *specimen,
                     struct native_library *library, int runs, struct replayed *replayed,
                     GError **error);
