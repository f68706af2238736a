#include "analysis/judge.h"

#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"
#include "analysis/flow.h"
#include "analysis/ops/semantics.h"
#include "analysis/threshold.h"

#include <math.h>

bool judge_measure(struct judge *judge, struct finding *finding)
{
    const struct array *a = finding_array(finding, A), *b = finding_array(finding, B);
    if (!a || !b)
        finding->distance = (struct distance){EVIDENCE_NONE};
    else if (a->missing == MISSING_ABSENT)
        finding->distance = (struct distance){EVIDENCE_SAME_BITS};
    else
        finding->distance = distances_between(judge->distances, a, b);
    judge->estimated |= finding->distance.evidence == EVIDENCE_SKETCHES;
    return finding->distance.evidence != EVIDENCE_NONE &&
           finding->distance.evidence != EVIDENCE_HASHES;
}

void judge_note_output(struct judge *judge, struct step *step, const struct finding *output,
                       const struct inputs *inputs)
{
    double error = distance_relative(&output->distance);
    step->error = fmaxf(step->error, (float)error);
    step->absolute_error = fmaxf(step->absolute_error, (float)output->distance.absolute);
    judge->worst_error = fmax(judge->worst_error, error);
    if (!distance_differs(&output->distance))
        return;
    bool past = allowance_is_past_tolerance(output, inputs, &judge->tolerance);
    if (past && !judge->cause.kind)
        finding_keep_first(&judge->jump, output, FINDING_ROUNDING);
    if (past || error <= judge->tolerance.rtol)
        judge->noise = fmax(judge->noise, error);
}

/* Who made an input what it is. */
struct origin {
    double absolute_error;           /* of what pairs wrote */
    const struct op *unpaired[RUNS]; /* the last writers that have no partner */
    bool other_ops;                  /* in their stretch, both runs ran ops */
};

static struct origin origin_of(const struct judge *judge, const struct finding *input)
{
    struct origin origin = {0};
    for (int run = A; run < RUNS; run++) {
        g_autoptr(GPtrArray) writers =
            flow_writers(judge->traces[run], input->ops[run], finding_array(input, run));
        bool has_like = false;
        for (guint i = 0; i < writers->len; i++) {
            const struct step *step = alignment_step_of(judge->alignment, run, writers->pdata[i]);
            if (!step)
                continue;
            if (step_is_pair(step)) {
                origin.absolute_error = hypot(origin.absolute_error, step->absolute_error);
            } else if (!origin.unpaired[run] || (has_like && step->error < 0)) {
                /* A result that has its like in the other run is the last to suspect. */
                has_like = step->error >= 0;
                const struct op *first[RUNS];
                alignment_first_ops(
                    judge->alignment,
                    &g_array_index(judge->alignment->stretches, struct stretch, step->stretch - 1),
                    first);
                origin.unpaired[run] = step->ops[run];
                origin.other_ops |= first[A] && first[B];
            }
        }
    }
    return origin;
}

/* An input may be part of a noisy output, or a number that Java worked out from one. */
static void judge_input(struct judge *judge, const struct finding *input)
{
    bool inherited =
        isinf(judge->noise) ||
        allowance_covers(allowance_for_input(input, judge->noise), input, &judge->tolerance);
    if (inherited && judge->bits.kind)
        return;
    struct origin origin = origin_of(judge, input);
    bool by_unpaired = origin.unpaired[A] || origin.unpaired[B];
    struct finding finding = *input;
    if (by_unpaired)
        memcpy(finding.ops, origin.unpaired, sizeof finding.ops);
    enum finding_kind kind = by_unpaired ? FINDING_SEQUENCE : FINDING_OUTSIDE;
    finding_keep_first(&judge->bits, &finding, kind);

    double allowed = allowance_for_written(origin.absolute_error);
    if (origin.other_ops)
        allowed = fmax(allowed, allowance_for_other_ops(input, &judge->tolerance, judge->noise));
    if (!inherited && !allowance_covers(allowed, input, &judge->tolerance) &&
        !(origin.other_ops && judge->noise > 0 &&
          threshold_has_few_outliers(judge->traces, input, allowed))) {
        finding_keep_first(&judge->cause, &finding, kind);
    } else if (origin.other_ops) {
        /* No pair has measured these values yet. */
        judge_note_output(judge, &(struct step){0}, &finding, NULL);
    }
}

static bool take_input(struct judge *judge, const struct step *step, unsigned position,
                       struct inputs *inputs)
{
    struct finding input = finding_about_array(FINDING_NONE, step->ops, INPUTS, position);
    bool known = judge_measure(judge, &input);
    const struct layout *layout = finding_array(&input, A)->layout;
    if (layout) {
        inputs->epsilon = fmax(inputs->epsilon, layout->dtype->epsilon);
        inputs->length = MAX(inputs->length, layout->length);
        inputs->norm = fmax(inputs->norm, input.distance.norm);
    }
    if (distance_differs(&input.distance)) {
        inputs->error = fmax(inputs->error, distance_relative(&input.distance));
        inputs->absolute_error = fmax(inputs->absolute_error, input.distance.absolute);
        judge->worst_error = fmax(judge->worst_error, inputs->error);
        if (!judge->cause.kind)
            judge_input(judge, &input);
    }
    return known;
}

static bool is_explained(const struct judge *judge, const struct finding *output,
                         const struct inputs *inputs)
{
    double allowed = allowance_for_op(output, inputs);
    bool other_argument = output->argument && arguments_both_have(output->ops, output->argument,
                                                                  output->argument_index);
    return isinf(inputs->error) || allowance_covers(allowed, output, &judge->tolerance) ||
           (inputs->error > 0 && !other_argument &&
            threshold_explains(judge->traces, output, allowed));
}

static void judge_output(struct judge *judge, const struct step *step, struct finding *output,
                         struct inputs *inputs)
{
    const struct op *op = step->ops[A];
    output->argument = arguments_first_difference(step->ops, &output->argument_index);
    bool explained = is_explained(judge, output, inputs);
    /* An input that the op may not have read counts only if the result shows that it did. */
    for (unsigned position = 0; !explained && position < op->counts[INPUTS]; position++)
        if (reads_input(op, position) == MAY_READ && take_input(judge, step, position, inputs))
            explained = is_explained(judge, output, inputs);

    output->input_error = inputs->error;
    enum finding_kind kind = output->argument ? FINDING_ARGS
                             : explained      ? FINDING_ROUNDING
                                              : FINDING_OUTPUTS;
    finding_keep_first(&judge->bits, output, kind);
    if (explained)
        return;
    struct finding shapes = structure_other_inputs(step->ops);
    if (!output->argument)
        finding_keep_first(&judge->cause, &shapes, shapes.kind);
    finding_keep_first(&judge->cause, output, kind);
}

/* Returns whether all could be compared. */
static bool judge_values(struct judge *judge, struct step *step)
{
    const struct op *a = step->ops[A], *b = step->ops[B];
    bool whole = !a->partial && !b->partial, ended = a->status == OP_OK && b->status == OP_OK;
    bool known = whole && a->status != OP_UNFINISHED && b->status != OP_UNFINISHED;
    struct inputs inputs = {0};
    for (unsigned position = 0; position < a->counts[INPUTS]; position++)
        if (reads_input(a, position) == READS)
            known &= take_input(judge, step, position, &inputs);

    bool results_seen = ended && a->counts[OUTPUTS];
    for (unsigned position = 0; ended && writes_outputs(a) && position < a->counts[OUTPUTS];
         position++) {
        struct finding output = finding_about_array(FINDING_NONE, step->ops, OUTPUTS, position);
        known &= judge_measure(judge, &output);
        results_seen &= output.distance.evidence != EVIDENCE_NONE;
        if (distance_differs(&output.distance) && !judge->cause.kind)
            judge_output(judge, step, &output, &inputs);
        if (output.distance.evidence != EVIDENCE_NONE)
            judge_note_output(judge, step, &output, &inputs);
    }

    /* Other arguments are harmless only where the results show that they are. */
    struct finding other = {FINDING_ARGS, {a, b}};
    if (!results_seen && whole && !structure_has_failed(a) &&
        (other.argument = arguments_first_difference(step->ops, &other.argument_index)) &&
        arguments_both_have(step->ops, other.argument, other.argument_index)) {
        finding_keep_first(&judge->bits, &other, FINDING_ARGS);
        finding_keep_first(&judge->cause, &other, FINDING_ARGS);
    }
    return known;
}

void judge_pair(struct judge *judge, struct step *step)
{
    if (step->moved)
        finding_keep_first(&judge->structure,
                           &(struct finding){.ops = {step->ops[A], step->ops[B]}},
                           FINDING_SEQUENCE);
    struct finding structure = structure_compare(step->ops);
    if (!structure.kind) {
        judge->unchecked += !judge_values(judge, step);
        return;
    }
    finding_keep_first(&judge->structure, &structure, structure.kind);
    finding_keep_first(structure.kind == FINDING_FAILURE ? &judge->failure : &judge->cause,
                       &structure, structure.kind);
}
