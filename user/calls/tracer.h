/* The probes of --trace-calls in every process, and their functions. Any thread may use it. */
#pragma once

#include "user/calls/matches.h"
#include "user/catalog.h"
#include "user/probes/probes.h"

struct tracer;

struct traced_function {
    struct function function; /* its id is its number in the probes' cookies */
    const char *bare;
};

struct tracer *tracer_new(char *const *globs, const struct probes *probes, struct catalog *catalog,
                          struct messages *messages);
void tracer_free(struct tracer *tracer);

/*
 * For one thread at a time. A failure is a loss, and the ops are recorded all the same. Call it
 * before the entry points get their probes: of two on one instruction, the later runs first.
 */
void tracer_attach(struct tracer *tracer, pid_t pid, uint32_t image, const struct library *libnd4j);
void tracer_detach(struct tracer *tracer, uint32_t image);
/* Takes the probes off every process, and places no more. */
void tracer_stop(struct tracer *tracer);

/* It lives as long as the tracer. NULL if there is none. */
const struct traced_function *tracer_function(struct tracer *tracer, uint32_t number);
