/*
 * Aligning two threads, in time that grows only with their length.
 *
 * The walk goes in step while ops look alike. Where they do not, it looks for an anchor: the
 * nearest two ops with the same name, shapes and values. What lies before it is a gap
 * (analysis/align/gap.h). If the values have parted for good, names and shapes alone must do.
 */
#pragma once

#include "analysis/align/step.h"

/* Appends a step for every op. */
void sequence_align(struct trace *const traces[RUNS], const struct span *threads, GArray *steps);
