/* The ops of one run, loaded for comparing. */
#pragma once

#include "analysis/ops/fingerprint.h"

enum { A, B, RUNS };

struct trace {
    struct log_reader *reader;
    const char *name;     /* as the user knows it */
    bool is_imported;     /* it has no times, and its ids need not be consecutive */
    GPtrArray *ops;       /* of struct op, by id */
    GArray *fingerprints; /* by content id */
    /* Up to this index no op is missing. Past one that is, no order can be trusted. */
    guint unbroken;
};

/* Loads both at once. `goes_on` is NULL, or watches both readers, on two threads. */
bool traces_load(struct trace *traces[RUNS], char *const paths[RUNS], bool (*goes_on)(void *),
                 GError **error);
void trace_free(struct trace *trace);

/* The index in `ops` of one of them. */
guint trace_index(const struct trace *trace, int64_t id);

/* NULL if the array has no content. */
const struct fingerprint *trace_fingerprint(const struct trace *trace, const struct array *array);

/* Whether an op that is not in the log did not run. */
bool trace_is_whole(const struct trace *trace);
