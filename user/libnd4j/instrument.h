/* Putting the probes on one process's libnd4j and BLAS, and on the JNI stubs that lead to them. */
#pragma once

#include "nd4j/entries.h"
#include "user/jvm/native.h"
#include "user/libnd4j/first_calls.h"

#define LIBND4J_GLOB "libnd4j*.so"
/* This needs libnd4j, and so is the later of the two to be mapped. */
#define LIBND4J_JNI_GLOB "libjnind4j*.so"

struct instrumenting {
    struct placer *placer;
    struct first_calls *first_calls;
    const GArray *entries;
    const struct proc *proc;
    enum convention convention; /* of the process's libnd4j */
    struct native_names *names; /* gets the functions that are probed */
    bool follows_memory;
    bool holds_references;   /* as instrument_references() returned */
    bool needs_memory_stubs; /* memory is followed, and its threads' anchors cannot be read */
};

/* Whether a library is one of those that get probes. */
bool instrument_wants(const struct mapping *mapping);
/* Fails for a libnd4j of another calling convention than that of `work`. */
bool instrument(const struct instrumenting *work, const struct library *library, GError **error);

/* Adds what `needs_memory_stubs` would have, to libraries that were instrumented without it. */
bool instrument_memory_stubs(const struct instrumenting *work, const GPtrArray *mappings,
                             GError **error);

/*
 * Probes the one place that all frees after a collection pass. False if the JVM has none, as JDK 8
 * does not: then instrument() must probe each function that frees.
 */
bool instrument_references(const struct instrumenting *work, const GPtrArray *mappings);

/* Before the JVM binds any of ND4J's methods: has their probes wait until it does, if it can. */
void instrument_on_demand(const struct instrumenting *work, const GPtrArray *mappings);
/* The JVM is about to bind this symbol; or with NULL, it may have bound any unseen. */
bool instrument_binding(struct placer *placer, const char *symbol, GError **error);
