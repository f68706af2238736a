/* Finding, for a result of an op that has no partner, results of the other run that may be it. */
#pragma once

#include "analysis/align/alignment.h"
#include "analysis/compare/finding.h"

struct counterparts;

struct counterparts *counterparts_new(const struct alignment *alignment);
void counterparts_free(struct counterparts *counterparts);

/*
 * Sets `found` to a few struct operand_ref of the other run that have the result's type and length,
 * and a norm within `allowed` of its own: the nearest first. They are of threads that go with its
 * own.
 */
void counterparts_find(struct counterparts *counterparts, int run, struct operand_ref result,
                       double allowed, GArray *found);

/* From now on a result of an op with no partner is found no more. */
void counterparts_take(struct counterparts *counterparts, int run, struct operand_ref result);
