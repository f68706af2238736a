/*
 * A folder of logs, such as one from each host of a Spark job, read as one run. All but their
 * values are merged into a temporary log, which lasts as long as anything refers to the set.
 */
#pragma once

#include "base/scratch.h"

#include <stdint.h>

/* An offset in a merged log has, above these bits, the index of the log that holds the values. */
enum { OFFSET_BITS = 48 };

struct log_set {
    char *folder;
    GStrv logs;
    int64_t *started_ns; /* of each, which tells it from a later recording under its name */
    char *merged;        /* the temporary log; NULL if there is only one */
    int64_t bytes;       /* of the logs */
    bool is_live;        /* one of them is being written */
    char *stamp;
    struct scratch scratch;
};

/* Whether it is a folder, and holds any log. */
bool log_set_is_at(const char *path);

/* Only finds its logs. log_reader_open() checks and merges them. */
struct log_set *log_set_list(const char *folder, GError **error);
struct log_set *log_set_ref(struct log_set *log_set);
void log_set_unref(struct log_set *log_set);

/* False once a log has come, gone or changed. */
bool log_set_is_current(const struct log_set *log_set);
