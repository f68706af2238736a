#include "analysis/judge.h"

#include "analysis/arguments.h"
#include "analysis/reads.h"
#include "analysis/threshold.h"

#include <float.h>
#include <math.h>

/* One step of an op may be off by this many epsilons. Half types compute in float32, and round. */
#define STEP_EPSILONS 64
#define FINAL_EPSILONS 2
/* A sum that cancels is still off by this many epsilons of its terms. */
#define CANCELLED_EPSILONS 4
/* How much an op may magnify the relative, or the absolute, error of its inputs. */
#define RELATIVE_GAIN 100
#define ABSOLUTE_GAIN 4

struct judge {
    struct trace *traces[RUNS];
    struct tolerance tolerance;
    double worst_error;  /* relative, of any output so far */
    GHashTable *written; /* for a buffer of A's, the largest absolute error written into it */
};

/* What a pair of ops was handed. */
struct inputs {
    double error, absolute_error;
    double epsilon;
    int64_t length; /* of the longest */
    double norm;    /* the largest */
};

struct judge *judge_new(struct trace *const traces[RUNS], const struct tolerance *tolerance)
{
    struct judge judge = {
        {traces[A], traces[B]}, *tolerance, 0, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return g_memdup2(&judge, sizeof judge);
}

void judge_free(struct judge *judge)
{
    g_hash_table_unref(judge->written);
    g_free(judge);
}

static struct finding about_array(enum finding_kind kind, const struct op *const ops[RUNS],
                                  enum side side, unsigned position)
{
    return (struct finding){kind, {ops[A], ops[B]}, true, side, position};
}

static bool has_failed(const struct op *op)
{
    return op->status == OP_FAILED || op->status == OP_CRASHED;
}

static bool have_results(const struct op *const ops[RUNS])
{
    return ops[A]->status == OP_OK && ops[B]->status == OP_OK;
}

static bool shapes_differ(const struct array *a, const struct array *b)
{
    if (!a || !b)
        return true;
    if (!a->layout || !b->layout)
        return (a->missing == MISSING_ABSENT) != (b->missing == MISSING_ABSENT);
    return a->layout->dtype != b->layout->dtype || !layout_same_shape(a->layout, b->layout);
}

static struct finding other_shapes(const struct op *const ops[RUNS], enum side side)
{
    bool whole = !ops[A]->partial && !ops[B]->partial;
    unsigned a = ops[A]->counts[side], b = ops[B]->counts[side];
    for (unsigned position = 0; position < (whole ? MAX(a, b) : MIN(a, b)); position++) {
        struct finding finding = about_array(FINDING_SHAPES, ops, side, position);
        if (shapes_differ(finding_array(&finding, A), finding_array(&finding, B)))
            return finding;
    }
    return (struct finding){FINDING_NONE};
}

struct finding judge_structure(const struct op *const ops[RUNS])
{
    if (!ops[A] || !ops[B] || ops[A]->name != ops[B]->name)
        return (struct finding){FINDING_SEQUENCE, {ops[A], ops[B]}};
    if (ops[A]->status != ops[B]->status && (has_failed(ops[A]) || has_failed(ops[B])))
        return (struct finding){FINDING_FAILURE, {ops[A], ops[B]}};
    struct finding finding = other_shapes(ops, INPUTS);
    if (finding.kind || !have_results(ops))
        return finding;
    /* From inputs of one shape, outputs of another are the doing of the arguments or of the op. */
    finding = other_shapes(ops, OUTPUTS);
    if (finding.kind) {
        finding.argument = arguments_first_difference(ops, &finding.argument_index);
        finding.kind = finding.argument ? FINDING_ARGS : FINDING_OUTPUTS;
    }
    return finding;
}

static double rounding_of(double epsilon)
{
    return fmax(FINAL_EPSILONS * epsilon, STEP_EPSILONS * fmin(epsilon, FLT_EPSILON));
}

static const struct layout *layout_of(const struct finding *finding)
{
    return finding_array(finding, A)->layout;
}

static double tolerated(const struct judge *judge, const struct finding *finding)
{
    const struct tolerance *tolerance = &judge->tolerance;
    const struct layout *layout = layout_of(finding);
    double rtol = tolerance->chosen ? tolerance->rtol
                                    : fmax(tolerance->rtol, rounding_of(layout->dtype->epsilon));
    return rtol * finding->distance.norm + tolerance->atol * sqrt((double)layout->length);
}

static bool is_within(const struct judge *judge, const struct finding *finding, double allowed)
{
    if (judge->tolerance.chosen)
        allowed = fmax(allowed, tolerated(judge, finding));
    return finding->distance.absolute <= allowed && isfinite(finding->distance.absolute);
}

static struct finding measure(const struct judge *judge, struct judgement *judgement,
                              const struct op *const ops[RUNS], enum side side, unsigned position)
{
    struct finding finding = about_array(FINDING_NONE, ops, side, position);
    const struct array *const arrays[RUNS] = {finding_array(&finding, A),
                                              finding_array(&finding, B)};
    if (!arrays[A] || !arrays[B])
        finding.distance.evidence = EVIDENCE_NONE;
    else if (arrays[A]->missing == MISSING_ABSENT)
        finding.distance.evidence = EVIDENCE_SAME_BITS;
    else
        finding.distance = distance_between(judge->traces, arrays);
    enum evidence evidence = finding.distance.evidence;
    judgement->unchecked |= evidence == EVIDENCE_NONE || evidence == EVIDENCE_HASHES;
    judgement->estimated |= evidence == EVIDENCE_SKETCHES;
    return finding;
}

static void keep_first(struct finding *kept, const struct finding *finding, enum finding_kind kind)
{
    if (kept->kind)
        return;
    *kept = *finding;
    kept->kind = kind;
}

/* An input may be part of a noisy output, or a number that Java worked out from one. */
static bool is_inherited(const struct judge *judge, const struct finding *input)
{
    const double *written =
        g_hash_table_lookup(judge->written, GSIZE_TO_POINTER(finding_array(input, A)->buffer));
    double relative =
        rounding_of(layout_of(input)->dtype->epsilon) + ABSOLUTE_GAIN * judge->worst_error;
    return isinf(judge->worst_error) ||
           is_within(judge, input,
                     fmax(relative * input->distance.norm, written ? ABSOLUTE_GAIN * *written : 0));
}

static struct inputs judge_inputs(const struct judge *judge, const struct op *const ops[RUNS],
                                  struct judgement *judgement)
{
    struct inputs inputs = {0};
    for (unsigned position = 0; position < ops[A]->counts[INPUTS]; position++) {
        if (!reads_input(ops[A], position))
            continue;
        struct finding input = measure(judge, judgement, ops, INPUTS, position);
        if (layout_of(&input)) {
            inputs.epsilon = fmax(inputs.epsilon, layout_of(&input)->dtype->epsilon);
            inputs.length = MAX(inputs.length, layout_of(&input)->length);
            inputs.norm = fmax(inputs.norm, input.distance.norm);
        }
        if (!distance_differs(&input.distance))
            continue;
        inputs.error = fmax(inputs.error, distance_relative(&input.distance));
        inputs.absolute_error = fmax(inputs.absolute_error, input.distance.absolute);
        keep_first(&judgement->bits, &input, FINDING_OUTSIDE);
        if (!is_inherited(judge, &input))
            keep_first(&judgement->cause, &input, FINDING_OUTSIDE);
    }
    return inputs;
}

/* The L2 distance that rounding, and the error of the inputs, can account for. */
static double explicable(const struct finding *output, const struct inputs *inputs)
{
    const struct layout *layout = layout_of(output);
    double epsilon = layout->dtype->epsilon ? fmax(layout->dtype->epsilon, inputs->epsilon) : 0;
    /* Rounding grows as the root of the number of terms in each result. */
    double terms = fmax(1, (double)inputs->length / (double)layout->length);
    double relative = rounding_of(epsilon) * sqrt(terms) + RELATIVE_GAIN * inputs->error;
    double cancelled =
        terms > 1 ? CANCELLED_EPSILONS * fmin(epsilon, FLT_EPSILON) * inputs->norm : 0;
    return fmax(relative * output->distance.norm,
                cancelled + ABSOLUTE_GAIN * inputs->absolute_error);
}

static bool is_past_tolerance(const struct judge *judge, const struct finding *output,
                              const struct inputs *inputs)
{
    /* Where terms cancel, what is left is noise on both sides, and its size means nothing. */
    bool only_noise = !judge->tolerance.chosen && isfinite(output->distance.absolute) &&
                      output->distance.norm <= rounding_of(inputs->epsilon) * inputs->norm &&
                      output->distance.absolute <= explicable(output, inputs);
    return output->distance.absolute > tolerated(judge, output) && !only_noise;
}

static void remember(struct judge *judge, const struct finding *output)
{
    judge->worst_error = fmax(judge->worst_error, distance_relative(&output->distance));
    gpointer buffer = GSIZE_TO_POINTER(finding_array(output, A)->buffer);
    double *written = g_hash_table_lookup(judge->written, buffer);
    if (!written)
        g_hash_table_insert(judge->written, buffer, written = g_new0(double, 1));
    *written = fmax(*written, output->distance.absolute);
}

static void judge_output(struct judge *judge, struct finding *output, const struct inputs *inputs,
                         struct judgement *judgement)
{
    output->input_error = inputs->error;
    output->argument = arguments_first_difference(output->ops, &output->argument_index);
    double allowed = explicable(output, inputs);
    bool explained = isinf(inputs->error) || is_within(judge, output, allowed) ||
                     (inputs->error > 0 && !output->argument &&
                      threshold_explains(judge->traces, output, allowed));
    enum finding_kind kind = output->argument ? FINDING_ARGS
                             : explained      ? FINDING_ROUNDING
                                              : FINDING_OUTPUTS;
    keep_first(&judgement->bits, output, kind);
    if (!explained)
        keep_first(&judgement->cause, output, kind);
    else if (is_past_tolerance(judge, output, inputs))
        keep_first(&judgement->jump, output, FINDING_ROUNDING);
    judgement->error = fmax(judgement->error, distance_relative(&output->distance));
    remember(judge, output);
}

struct judgement judge_values(struct judge *judge, const struct op *const ops[RUNS])
{
    struct judgement judgement = {.unchecked = ops[A]->partial || ops[B]->partial ||
                                               ops[A]->status == OP_UNFINISHED ||
                                               ops[B]->status == OP_UNFINISHED};
    struct inputs inputs = judge_inputs(judge, ops, &judgement);
    bool results_known = have_results(ops);
    for (unsigned position = 0; have_results(ops) && position < ops[A]->counts[OUTPUTS];
         position++) {
        struct finding output = measure(judge, &judgement, ops, OUTPUTS, position);
        results_known &= output.distance.evidence != EVIDENCE_NONE;
        if (distance_differs(&output.distance))
            judge_output(judge, &output, &inputs, &judgement);
    }

    /* Other arguments are harmless only where the results show that they are. */
    struct finding other = {FINDING_ARGS, {ops[A], ops[B]}};
    if (!results_known && !ops[A]->partial && !ops[B]->partial && !has_failed(ops[A]) &&
        (other.argument = arguments_first_difference(ops, &other.argument_index))) {
        keep_first(&judgement.bits, &other, FINDING_ARGS);
        keep_first(&judgement.cause, &other, FINDING_ARGS);
    }
    return judgement;
}
