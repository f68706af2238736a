/*
 * Judging two aligned runs in one forward pass. Each array that differs gets an error and the
 * causes that it descends from; an op is a new cause if its own inputs do not explain it.
 * docs/verdicts.md has the rules.
 */
#pragma once

#include "analysis/align/alignment.h"
#include "analysis/compare/causes.h"

struct judgement {
    GPtrArray *causes; /* of struct cause, in the order of a report */
    /* Each is the first of its sort, and has the kind FINDING_NONE if there is none. */
    struct finding first_bits;      /* that differs at all */
    struct finding first_structure; /* other ops, another order, other shapes, or a failure */
    struct finding jump;            /* noise, with no cause behind it, past the tolerance */

    int64_t pairs;
    int64_t same_pairs,
        agreeing_pairs; /* with the same bits; and within the tolerance, those too */
    int64_t unverified; /* ops that could have changed unseen; the last two are among them */
    int64_t
        unverified_pairs; /* those that both runs have, not counting where their inputs came from */
    int64_t replayed;     /* pairs that a verifier settled */
    int64_t lacking;      /* ops with values that are not in a log */
    int64_t unshown;      /* ops with a difference that summaries can neither excuse nor blame */

    double worst_error, worst_noise; /* relative: of any array, and of those with no cause */
    bool estimated;                  /* some arrays were compared by their summaries */
};

/* Of one part of the runs, such as a test. */
struct part_judgement {
    GPtrArray *causes; /* those that occur in it, or that it inherits; the caller frees the list */
    bool has_jump, has_noise, is_incomplete;
};

/* Settles whether the ops of a pair behave alike, where their inputs are too far apart to tell. */
struct verifier {
    struct verification (*verify)(struct verifier *verifier, struct loaded_run *const runs[RUNS],
                                  const struct op *const ops[RUNS]);
};

struct judge;

/* The verifier may be NULL. */
struct judge *judge_new(struct alignment *alignment, const struct tolerance *tolerance,
                        struct verifier *verifier);
/* A run that dies in a part need not have the other's last ops there. */
void judge_begin_part(struct judge *judge, const bool dies[RUNS]);
/* Judges the alignment's settled steps, and sets their errors. */
void judge_steps(struct judge *judge);
struct part_judgement judge_end_part(struct judge *judge);
/* Saves the ops that it still needs from the next sweep. */
void judge_keep_ops(struct judge *judge);
/* Frees the judge. */
struct judgement judge_finish(struct judge *judge, bool compares_exits);
