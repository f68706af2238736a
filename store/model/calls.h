/* The calls of libnd4j's own functions that were traced inside ops. */
#pragma once

#include "store/model/op.h"

enum { OWN_THREAD = 0, DEEPEST_CALL = 128 };

/* The globs with which they were recorded. */
#define SETTING_TRACE_CALLS "--trace-calls"

/* Its strings are interned. */
struct function {
    int64_t id;
    const char *name;    /* demangled */
    const char *library; /* its path, as the process saw it */
};

struct traced_call {
    int64_t op;
    int64_t worker;   /* its tid, or OWN_THREAD */
    int64_t position; /* among the calls of that op and thread, in order of entry */
    int depth;        /* how many of those it is inside */
    const struct function *function;
    int64_t start_ns;
    int64_t duration_ns; /* NO_TIME if it was not seen to end */
    bool inferred;       /* it left by a tail call or an exception, at most that long after */
};
