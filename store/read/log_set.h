/*
 * A folder of logs, such as one from each host of a Spark job, read as one run. All but their
 * values are merged into a temporary log, which lasts as long as anything refers to the job.
 */
#pragma once

#include "base/scratch.h"

#include <stdint.h>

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

struct log_set *log_set_open(const char *folder, GError **error);
struct log_set *log_set_ref(struct log_set *log_set);
void log_set_unref(struct log_set *log_set);

/* A reader of one of its logs. It fails if that has been replaced. */
struct log_reader *log_set_open_log(const struct log_set *log_set, size_t index, GError **error);

/* False once a log has come, gone or changed. */
bool log_set_is_current(const struct log_set *log_set);
