/* The ops of one run, loaded for comparing. */
#pragma once

#include "store/reader.h"

enum { A, B, RUNS };

struct trace {
    struct log_reader *reader;
    GPtrArray *ops;     /* of struct op, by id */
    GPtrArray *streams; /* for each thread its ops, in the order of the threads' first ops */
    int64_t first_gap;  /* the lowest id that is missing before the last op's, or INT64_MAX */
};

struct trace *trace_load(const char *path, GError **error);
void trace_free(struct trace *trace);
typedef struct trace Trace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* How many times the op's thread has run an op of this name from this stack, counting this time. */
int64_t trace_pass_of(const struct trace *trace, const struct op *op);
