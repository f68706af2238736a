/* Putting the probes on the libnd4j of one process, and on the JNI stubs that lead to it. */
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
    const GPtrArray *mappings;
    struct native_names *names; /* gets the functions that are probed */
    GPtrArray *links;           /* gets the probes */
};

bool instrument_libnd4j(const struct instrumenting *job, const struct library *libnd4j,
                        const struct release *release, GError **error);
