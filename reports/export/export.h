/* What every format of oplog-export works from. A format is one file, and one row in main.c. */
#pragma once

#include "analysis/query/filter.h"
#include "reports/common/export_dir.h"
#include "store/read/read_ahead.h"

enum flame_weight { WEIGHT_TIME, WEIGHT_PEAK_BYTES, WEIGHT_END_BYTES };

struct export_request {
    struct log_reader *reader; /* for all but the ops */
    struct read_ahead *ops;    /* those with the chosen ids */
    const struct run *run;
    const struct filter *filter;
    struct filter_matcher *matcher;
    const char *output; /* NULL for the format's default */
    bool without_values;
    enum flame_weight weight;
};

/* The next of the chosen ops, which lasts until the next call; or NULL. */
const struct op *export_next(const struct export_request *request);
/* Whether all that was asked of the log so far could be read. */
bool export_check(const struct export_request *request, GError **error);

/* Fails, as an export does that would replace another with nothing. */
bool export_refuse_no_ops(const struct export_request *request, GError **error);

/* Whether its output is anything but standard output. */
bool export_names_a_file(const struct export_request *request);
/* Sends standard output to the request's output, if it names one. */
bool export_redirect(const struct export_request *request, GError **error);

struct export_dir *export_folder(const char *path, GError **error);

/* Sentences that say what the log lacks. A recording that was stopped lacks nothing of its own. */
GPtrArray *export_gaps(const struct run *run, bool with_stop);
bool export_agent(const struct export_request *request, GError **error);
bool export_npy(const struct export_request *request, GError **error);
bool export_perfetto(const struct export_request *request, GError **error);
bool export_flame(const struct export_request *request, GError **error);
bool export_html(const struct export_request *request, GError **error);
bool export_jsonl(const struct export_request *request, GError **error);
bool export_java(const struct export_request *request, GError **error);
bool export_calls(const struct export_request *request, GError **error);
bool export_index(const struct export_request *request, GError **error);
