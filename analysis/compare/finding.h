/* One place where two runs differ, and why. */
#pragma once

#include "analysis/compare/distance.h"

enum finding_kind {
    FINDING_NONE,
    FINDING_OUTPUTS,  /* the same inputs and arguments, and other outputs */
    FINDING_ROUNDING, /* the same, but by no more than rounding explains */
    FINDING_ARGS,
    FINDING_SHAPES,
    FINDING_SEQUENCE,
    FINDING_OUTSIDE, /* an input differs that no op made differ */
    FINDING_SOURCE,  /* an input is the result of another op than in the other run */
    FINDING_FAILURE, /* on one side only */
    FINDING_EXIT,    /* the runs ended with other statuses */
    FINDING_KINDS,
};

/* What came of giving both releases of an op the same inputs. */
struct verification {
    enum { VERIFIED_NOTHING, VERIFIED_SAME, VERIFIED_OTHER } result;
    int run;      /* whose op was run on the other's library */
    double error; /* relative */
};

struct finding {
    enum finding_kind kind;
    const struct op *ops[RUNS]; /* NULL for a side that has none */

    /* The array that shows it, if one does. After other ops, it is where the values should meet. */
    struct operand_ref slots[RUNS];
    struct distance distance;
    double input_error; /* the largest relative error that the op was handed */

    struct verification replay; /* if that showed it, and not the arrays in the logs */

    const struct op *origins[RUNS]; /* with FINDING_SOURCE: what made the input; NULL for Java */

    /* With FINDING_ARGS: which, and the first index at which they differ or one of them ends. */
    const char *argument;
    size_t argument_index;
    bool has_clock_seed; /* that is the generator, and a run took its seed from the clock */
};

const char *finding_kind_name(enum finding_kind kind);

/* FINDING_NONE if there is no such kind. */
enum finding_kind finding_kind_named(const char *name);

struct finding finding_about_array(enum finding_kind kind, const struct op *const ops[RUNS],
                                   enum side side, unsigned position);
/* Sets *kept to a finding of that kind, unless it is one already. */
void finding_keep_first(struct finding *kept, const struct finding *finding,
                        enum finding_kind kind);

/* A's op, or B's if there is no other. Only a FINDING_EXIT can have none. */
const struct op *finding_op(const struct finding *finding);
/* NULL if the finding has no array, or that side lacks it. */
const struct array *finding_array(const struct finding *finding, int run);
/* The differing argument on one side, which is empty if that side has none. */
struct elements finding_argument(const struct finding *finding, int run);
/* Saves its ops from the next sweep. */
void finding_keep_ops(const struct finding *finding);
