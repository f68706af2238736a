/* Results that agree, but that two runs write to other parts of one larger array. */
#pragma once

#include "analysis/load/loaded_run.h"

struct placements;

struct placements *placements_new(void);
void placements_free(struct placements *placements);
/* Call it whenever other ops are pending. */
void placements_reset(struct placements *placements);

/* Whether Java would find the results of a pair of ops in other places. */
bool placements_differ(struct placements *placements, struct loaded_run *const runs[RUNS],
                       const struct operand_ref results[RUNS]);
