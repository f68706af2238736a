/* The part of tree that shows Java's calls. */
#pragma once

#include "analysis/query/filter.h"
#include "reports/shell/command.h"

/* Down to `levels` below the outermost frames, and only the costliest `most` nodes. */
void tree_calls(const struct request *request, const struct filter *filter, int64_t levels,
                int64_t most);
