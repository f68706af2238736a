/*
 * Judging steps in the order in which they ran: does one make a difference, or only inherit one,
 * and is that more than rounding?
 */
#pragma once

#include "analysis/align/alignment.h"
#include "analysis/allowance.h"

/* Each finding is the first of its sort, and has the kind FINDING_NONE until there is one. */
struct judge {
    struct trace *const *traces;
    struct alignment *alignment;
    struct tolerance tolerance;
    struct distances *distances;

    struct finding bits;      /* the first thing that differs at all */
    struct finding structure; /* other ops, another order, other shapes, or a failure */
    struct finding cause;     /* something behaves differently */
    struct finding failure;   /* on one side only */
    struct finding jump;      /* noise has grown past the tolerance */

    double noise; /* the worst relative error of an output that is more than what terms leave */
    double worst_error; /* of any array: the least rtol that would let them all pass */
    int64_t unchecked;  /* steps with an array that could not be compared */
    bool estimated;     /* some array was compared by its summary */
};

/* Each sets the errors of its steps. */
void judge_pair(struct judge *judge, struct step *step);
void judge_stretch(struct judge *judge, const struct stretch *stretch);

/* For the two above: sets the distance of a finding's arrays. False if that is not known. */
bool judge_measure(struct judge *judge, struct finding *finding);
/* For the two above: takes note of an output's error, which later steps may inherit. */
void judge_note_output(struct judge *judge, struct step *step, const struct finding *output,
                       const struct inputs *inputs);
