/*
 * Judging pairs of ops, in the order in which they ran: does the pair make a difference, or only
 * inherit one, and is that more than rounding?
 */
#pragma once

#include "analysis/finding.h"

/* Two arrays of n elements agree if their L2 distance is at most rtol * norm + atol * sqrt(n). */
struct tolerance {
    double rtol, atol;
    /* Given by the user. If not, an op that makes more than rounding explains is blamed even so. */
    bool chosen;
};

#define DEFAULT_RTOL 1e-3

/* Each finding has the kind FINDING_NONE unless it applies to the pair. */
struct judgement {
    struct finding bits;  /* the first thing in the pair that differs at all */
    struct finding cause; /* the pair behaves differently */
    struct finding jump;  /* inherited noise has grown past the tolerance */
    bool unchecked;       /* some array could not be compared */
    bool estimated;       /* some array was compared by its summary */
    double error;         /* the largest relative error of an output */
};

struct judge;

struct judge *judge_new(struct trace *const traces[RUNS], const struct tolerance *tolerance);
void judge_free(struct judge *judge);

/* What can be told without values: other ops, a failure, or other shapes. Either op may be NULL. */
struct finding judge_structure(const struct op *const ops[RUNS]);
/* For a pair with the same structure. */
struct judgement judge_values(struct judge *judge, const struct op *const ops[RUNS]);
