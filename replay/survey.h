/* Replaying the ops of a log, or a sample of them. Nothing here prints. */
#pragma once

#include "analysis/query/filter.h"
#include "replay/replayer.h"

struct survey_options {
    const struct filter *filter;
    char *const *libraries; /* as the user named them; NULL to vary each op on its own */
    unsigned checks;        /* as for replayer_vary() */
    bool takes_all;         /* and not a few of each op, shape and stack */
    struct replay_limits limits;
    void (*shows_progress)(double share); /* it is last given 1 */
};

/* Of the releases that were tried or recorded: the last with one behaviour, and the first with the
 * next. */
struct release_change {
    const struct known_release *after, *in;
};

/* Ops of one name and stack that deviate in one way on one library. */
struct replay_finding {
    int64_t op; /* the first */
    int64_t count;
    const struct native_library *library;
    struct deviation deviation;
    struct release_change changed; /* if the library is of another release than the recorded one */
};

struct skipped_ops {
    const char *name;
    enum skip reason;
    int64_t count;
};

/* The ops of one name that returned on each library that has them. */
struct replay_time {
    const char *name;
    int64_t calls, recorded_ns;
    int64_t *ns; /* for each library; NO_TIME where some did not return */
};

struct survey {
    struct replayer *replayer;
    GPtrArray *libraries; /* those that were named, oldest first; or those that were recorded */
    GArray *findings;     /* of struct replay_finding, in the order of their ops */
    GArray *skipped;      /* of struct skipped_ops */
    GArray *times; /* of struct replay_time, the longest first; empty unless some were named */
    bool is_on_others;
    int64_t ops; /* that passed the filter */
    int64_t replayed;
    int64_t same_bits;  /* on every library */
    int64_t uncompared; /* replayed, but the log lacks their results */
    int64_t own_ns;     /* that those took when they were recorded */
    GError *missing;    /* why some process's library could not be had; or NULL */
};

struct survey *survey_new(struct log_reader *reader, const struct survey_options *options,
                          GError **error);
void survey_free(struct survey *survey);
typedef struct survey Survey;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

int64_t survey_count_skipped(const struct survey *survey);
