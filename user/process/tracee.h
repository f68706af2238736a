/*
 * One program image that has threads, and so may be a JVM. The slow work on it is done by the
 * attaching thread; the thread that serves holds only asks what is quick.
 */
#pragma once

#include "user/calls/tracer.h"
#include "user/options.h"
#include "user/probes/probes.h"
#include "user/sources/locations.h"

/* What all tracees of a run share. */
struct recording {
    const struct options *options;
    const struct probes *probes;
    const GArray *entries;
    struct catalog *catalog;
    struct messages *messages;
    struct locations *locations;
    struct tracer *tracer; /* NULL unless calls are traced */
    int shell;             /* the socket of one that sets breakpoints, or -1 */
};

struct tracee;

/* NULL if the process is already gone. Tracees are reference-counted. */
struct tracee *tracee_new(const struct recording *recording, pid_t pid, uint32_t image);
struct tracee *tracee_ref(struct tracee *tracee);
/* The last reference takes the probes off. */
void tracee_unref(struct tracee *tracee);

pid_t tracee_pid(const struct tracee *tracee);

/* For the thread that serves holds. */
bool tracee_is_jvm(const struct tracee *tracee);
bool tracee_has_new_library(struct tracee *tracee);
/* Whether a hold has failed since it was last examined, so that it may have loaded anything. */
bool tracee_slipped(const struct tracee *tracee);
/* Returns the stack's id in the catalog. */
uint32_t tracee_name_stack(struct tracee *tracee, const struct stack_request *request);
/* As scopes_answer(). */
bool tracee_name_scope(struct tracee *tracee, const struct scope_request *request);

enum occasion {
    OCCASION_HELD,     /* its thread waits in the dynamic linker, so no op can have run */
    OCCASION_ATTACHED, /* the user named it, and expects nothing from before now */
    OCCASION_RUNNING,  /* if libnd4j is there already, ops may have been missed */
};

enum tracee_state { TRACEE_WAITING, TRACEE_RECORDED, TRACEE_REFUSED };

/* For the attaching thread: watches the dynamic linker, and probes what is new. */
enum tracee_state tracee_examine(struct tracee *tracee, enum occasion occasion, GError **error);
/* For the attaching thread: probes the native method that the JVM is about to bind. */
bool tracee_bind(struct tracee *tracee, const char *symbol, GError **error);
/* For the attaching thread, once the process or the recording has ended. */
void tracee_finish(struct tracee *tracee);
