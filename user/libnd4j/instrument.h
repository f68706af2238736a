/* Putting the probes on one process's libnd4j and BLAS, and on the JNI stubs that lead to them. */
#pragma once

#include "user/libnd4j/entries.h"
#include "user/probes/probes.h"
#include "user/stacks/native.h"

#define LIBND4J_GLOB "libnd4j*.so"
/* This needs libnd4j, and so is the later of the two to be mapped. */
#define LIBND4J_JNI_GLOB "libjnind4j*.so"

struct instrumenting {
    const struct probes *probes;
    const GArray *entries;
    const struct proc *proc;
    enum convention convention; /* of the process's libnd4j */
    struct native_names *names; /* gets the functions that are probed */
    GPtrArray *links;           /* gets the probes */
};

/* Whether a library is one of those that get probes. */
bool instrument_wants(const struct mapping *mapping);
/* Fails for a libnd4j of another calling convention than the job's. */
bool instrument(const struct instrumenting *job, const struct mapping *mapping, GError **error);
