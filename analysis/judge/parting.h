/* Where two runs part, if that is among ops that have no partners. */
#pragma once

#include "analysis/judge/judge_internal.h"

/*
 * Compares the arrays that Java hands to the two sides of a stretch between releases. No pair may
 * ever read them, and what the other ops make of a small change would pass for their rounding.
 */
void parting_judge_java_inputs(struct judge *judge, const struct stretch *stretch);

/*
 * Takes the last makers of an array that differs, of which one may be NULL. Leaves the first among
 * their ancestors with a result that the other run does not have; or NULL, if one run has none.
 * False if neither has.
 */
bool parting_go_back(struct judge *judge, const struct op *makers[RUNS]);
/*
 * The ops of its stretch that lead to `last` and that the other run has no like of; but for a
 * library's between releases, which are too many to name.
 */
GPtrArray *parting_own_ops(struct judge *judge, int run, const struct op *last);
