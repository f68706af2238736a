/*
 * Telling whether an entry point was called before its probes were in place.
 *
 * A JNI stub reaches its entry point through a jump slot, which the dynamic linker fills in at the
 * first call. So while a slot is as the file has it, no op has gone that way.
 */
#pragma once

#include "user/libnd4j/placer.h"

struct first_calls;

struct first_calls *first_calls_new(pid_t pid);
void first_calls_free(struct first_calls *calls);

/* `stubs` are of struct probe_point, and each one's method is the name of its entry point. */
void first_calls_add(struct first_calls *calls, const struct library *jni, const GArray *stubs);

/*
 * Whether any entry point whose probes have been placed since the last call may have run already.
 * Ask at once: one that has run under its probes looks the same.
 */
bool first_calls_settle(struct first_calls *calls, const struct placer *placer);
