/* What every format of oplog-export works from. A format is one file, and one row in main.c. */
#pragma once

#include "reports/folder.h"
#include "store/reader.h"

struct export_job {
    struct log_reader *reader; /* with a pass started over the chosen ids */
    char *const *op_globs;     /* NULL for every op */
    const char *output;        /* NULL for the format's default */
};

/* The next of the chosen ops, or NULL. */
struct op *export_next(const struct export_job *job);

/* Sends standard output to the job's output, if it names one. */
bool export_redirect(const struct export_job *job, GError **error);

struct folder *export_folder(const char *path, GError **error);

/* Sentences that say what the log lacks. A recording that was stopped lacks nothing of its own. */
GPtrArray *export_gaps(const struct log_reader *reader, bool with_stop);
bool export_agent(const struct export_job *job, GError **error);
bool export_npy(const struct export_job *job, GError **error);
bool export_perfetto(const struct export_job *job, GError **error);
bool export_flame(const struct export_job *job, GError **error);
bool export_jsonl(const struct export_job *job, GError **error);
bool export_java(const struct export_job *job, GError **error);
bool export_index(const struct export_job *job, GError **error);
