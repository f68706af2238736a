/*
 * Ops that do not depend on each other can run in another order. A walk passes over such ops, and
 * they are paired afterwards. Each function looks at the steps from `first` on.
 */
#pragma once

#include "analysis/align/step.h"

enum { MOVE_REACH = 64 }; /* in steps */

/* Whether the partner of an op of that run is among the ops that were just passed over. */
bool reorder_awaits(struct trace *const traces[RUNS], const GArray *steps, guint first, int run,
                    const struct op *op);
/* Whether any op of that run was just passed over. */
bool reorder_has_passed_over(const GArray *steps, guint first, int run);

/* Each pair takes the place of A's op. */
void reorder_pair(struct trace *const traces[RUNS], GArray *list, guint first);
