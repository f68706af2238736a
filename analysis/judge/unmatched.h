/*
 * Ops with no partner. A result of theirs that a pair reads is judged there, where the runs meet
 * again. Any other is there for Java to read, and must have a counterpart in the other run.
 */
#pragma once

#include "analysis/judge/judge_internal.h"

struct unmatched *unmatched_new(struct judge *judge);
void unmatched_free(struct unmatched *unmatched);
/* For each new window. */
void unmatched_update(struct unmatched *unmatched);

/* Judges the stretch with that index, and returns how many steps it has. */
guint unmatched_judge(struct unmatched *unmatched, guint index);

/* For a pair's input that differs and has a maker. Returns the cause that this is, if it is one. */
cause_set unmatched_meet(struct unmatched *unmatched, const struct finding *input,
                         const struct heritage heritage[RUNS], enum doubt *doubt);
/* For one that has the same bits, and may have a maker. */
void unmatched_meet_equal(struct unmatched *unmatched, const struct finding *input);
/* For one that has a maker, and another shape. */
cause_set unmatched_blame_makers(struct unmatched *unmatched, const struct finding *input,
                                 const struct heritage heritage[RUNS]);
