/*
 * Placing the probes of one process, at once or when they are first needed.
 *
 * A classic uprobe takes a tenth of a second to come off, and a program calls a dozen of the
 * several hundred functions that could have one. But the JVM looks a native method up with dlsym()
 * before its first call, so if that is watched from the start, the rest need never be placed.
 */
#pragma once

#include "user/probes/probes.h"
#include "user/process/library.h"

struct placer;

struct placer *placer_new(const struct probes *probes, pid_t pid);
/* Takes the probes off. */
void placer_free(struct placer *placer);

/* From now on, points that name a method wait for placer_release(). */
void placer_postpone(struct placer *placer);
bool placer_postpones(const struct placer *placer, const char *method);

bool placer_add(struct placer *placer, enum probe probe, const struct library *library,
                const GArray *points, GError **error);

/* Places the points of one method, and any that come later; with NULL, those of every method. */
bool placer_release(struct placer *placer, const char *method, GError **error);
