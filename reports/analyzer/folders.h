/* Comparing two folders of the agent's files. */
#pragma once

#include "analysis/compare/comparison.h"

struct comparison *folders_compare(char *const folders[RUNS],
                                   const struct comparison_options *options, GError **error);
