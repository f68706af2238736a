/* Where two threads go on together after a stretch that is too long for one block. */
#pragma once

#include "analysis/align/step.h"

struct anchors;

struct anchors *anchors_new(const struct span *threads);
void anchors_free(struct anchors *anchors);

/*
 * Each takes indexes into the threads, and sets `to` to later ones that are shifted against them.
 * This one goes by an op whose values occur once in each thread, if those after it bear that out.
 */
bool anchors_by_values(struct anchors *anchors, const guint from[RUNS], guint to[RUNS]);
/* This one by the nearest ops that come from the same code in the same order. */
bool anchors_by_path(struct anchors *anchors, const guint from[RUNS], guint to[RUNS]);
