/* The pairing in order with the highest total score, of a few ops of each run. */
#pragma once

#include "analysis/align/step.h"

/* Indexes into a span. */
struct match {
    guint at[RUNS];
    double apart;
};

/* Sets `matches` to its struct match, in order. It takes time with the product of the counts. */
void block_align(const struct span *block, GArray *matches);
