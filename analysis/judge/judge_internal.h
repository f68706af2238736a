/* What the parts of the judge share. */
#pragma once

#include "analysis/judge/error_bounds.h"
#include "analysis/judge/judge.h"
#include "analysis/judge/links.h"

/* How many of the last pairs are searched for a change of shape that a run may have died of. */
enum { LAST_PAIRS = 8 };

struct judge {
    struct loaded_run *const *runs;
    struct alignment *alignment;
    struct tolerance tolerance;
    struct verifier *verifier;
    struct judgement judgement;
    guint now;                               /* the index of the step */
    int64_t steps_before;                    /* in earlier windows */
    const struct op *last_pairs[LAST_PAIRS]; /* A's op of each, by its count */
    struct part_judgement part;
    bool dies[RUNS]; /* in this part */
    cause_set part_causes;

    struct value_cache *values;
    struct distances *distances;
    struct causes *causes;
    cause_set used;         /* those whose differences did not just get overwritten */
    cause_set structural;   /* failures and shapes, after which ops cannot be expected to pair */
    cause_set latest[RUNS]; /* what the latest ops of each run descend from */

    struct links *links;
    struct java_values *java_values;
    struct placements *placements;
    struct unmatched *unmatched;
    GArray *operands, *arguments; /* scratch, for one op */
    GHashTable *harmless;         /* differences in arguments that were seen to change nothing */
};

/* How well an op could be judged. Later ones are worse. */
enum doubt { DOUBT_NONE, DOUBT_UNVERIFIED, DOUBT_UNSHOWN, DOUBT_LACKING };

/* ## judge.c */

/* Sets the distance of a finding's arrays. False if that is not known. */
bool judge_measure(struct judge *judge, struct finding *finding);
/* Takes note of measured arrays, whose error later steps may inherit. */
void judge_note(struct judge *judge, const struct finding *arrays, cause_set causes,
                bool is_residue);
bool judge_is_past_tolerance(const struct judge *judge, const struct finding *arrays);
/* Counts an occurrence of a cause that blames one op. */
cause_set judge_blame(struct judge *judge, const struct finding *finding, const char *argument);
void judge_count_doubt(struct judge *judge, enum doubt doubt);
/* An input as an operand, with no error yet. It must have a layout. */
struct operand judge_operand(struct operand_ref input);

/* ## inputs.c */

/* What an input takes over from its sources in one run. */
struct heritage {
    struct taint taint; /* of them all together */
    bool has_writer;    /* an op's result is in it */
    bool may_be_stale;  /* or was, in memory that has been handed out again unseen */
};

struct heritage heritage_of(struct operand_ref input);

/* What judging a pair of ops has come to. */
struct pair {
    struct step *step;
    cause_set causes; /* that its inputs have, or that it is */
    bool is_cause;    /* itself, so that its results need no more explaining */
    bool has_other_shapes;
    bool is_swapped; /* as x + y is against y + x */
    enum doubt doubt;
};

bool judge_inputs_are_swapped(const struct op *const ops[RUNS]);
/* For measured inputs that no op wrote, of ops with no partners. */
void judge_inputs_from_java(struct judge *judge, struct finding *inputs);
/* Adds it to judge->operands, if it has a layout. */
void judge_input(struct judge *judge, struct pair *pair, unsigned position);

/* ## results.c */

void judge_results(struct judge *judge, struct pair *pair);
