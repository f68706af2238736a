/* The results of a pair of ops may differ only as far as its rounding and its inputs explain. */
#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"
#include "analysis/judge/element_bounds.h"
#include "analysis/judge/exemptions.h"
#include "analysis/judge/java_values.h"
#include "analysis/judge/placement.h"
#include "analysis/ops/semantics.h"

#include <float.h>
#include <math.h>

/* A result is a residue if it is no larger than this many roundings of its terms. */
#define RESIDUE_UNITS 64
/* A sketch's estimate is good to about this factor. */
#define SKETCH_MARGIN 2

#define CLOCK_SLACK_MS 6e4
#define LONGEST_LIFE_MS (366 * 864e5)

enum explanation {
    EXPLAINED,
    LOOSELY,   /* by a bound in which a change as large as the tolerance could hide */
    UNDECIDED, /* not explained, but not beyond what is possible */
    UNEXPLAINED,
};

static const struct operand *operand_at(const struct judge *judge, guint index)
{
    return &g_array_index(judge->operands, struct operand, index);
}

static double input_error(const struct judge *judge)
{
    double error = 0;
    for (guint i = 0; i < judge->operands->len; i++)
        if (operand_at(judge, i)->absolute > 0)
            error = fmax(error, operand_at(judge, i)->absolute / operand_at(judge, i)->norm);
    return error;
}

static enum explanation explained_within(const struct finding *output, double allowed)
{
    return allowed <= DEFAULT_RTOL * output->distance.norm ? EXPLAINED : LOOSELY;
}

static enum explanation explain(struct judge *judge, const struct pair *pair,
                                const struct finding *output)
{
    const struct distance *distance = &output->distance;
    const struct array *array = finding_array(output, A);
    struct fingerprint result = *array->fingerprint;
    const struct fingerprint *other = finding_array(output, B)->fingerprint;
    result.l2 = distance->norm;
    result.min = fmin(result.min, other->min);
    result.max = fmax(result.max, other->max);
    const struct op *op = output->ops[A];
    struct error_bound bound =
        error_bound_of(op, array->layout, &result, judge->operands, &judge->tolerance);
    if (isinf(bound.likely))
        return LOOSELY;
    double allowed;
    enum fit fit =
        element_bounds_check(judge->values, output, judge->operands, &judge->tolerance, &allowed);
    if (fit != FIT_UNKNOWN)
        return fit == FIT_WITHIN ? explained_within(output, allowed) : UNEXPLAINED;
    if (distance->evidence == EVIDENCE_HASHES)
        return UNDECIDED;

    bool has_values = distance->evidence == EVIDENCE_VALUES;
    double error =
        isinf(distance->absolute) ? INFINITY : error_bound_measure(distance) * distance->norm;
    if (error <= bound.likely)
        return distance_relative_limit(distance) * distance->norm <= bound.likely
                   ? explained_within(output, bound.likely)
                   : UNDECIDED;
    /* Behind a cause, the same library given other inputs is no suspect, but for a strict bound. */
    bool is_suspect =
        !pair->causes || judge->alignment->between_releases || bound.most == bound.likely;
    if (is_suspect && error > bound.most * (has_values ? 1 : SKETCH_MARGIN) &&
        !(isinf(error) && input_error(judge) > DEFAULT_RTOL))
        return UNEXPLAINED;
    return has_values && !error_bound_flips(op) ? LOOSELY : UNDECIDED;
}

/* Where terms cancel, what is left is noise on both sides, and its relative error means nothing. */
static bool is_residue(const struct judge *judge, const struct finding *output)
{
    double terms = 0;
    bool only_residues = true, any = false;
    for (guint i = 0; i < judge->operands->len; i++) {
        const struct operand *operand = operand_at(judge, i);
        terms = fmax(terms, operand->trimmed_norm);
        only_residues &= operand->is_residue || operand->relative <= DEFAULT_RTOL;
        any |= operand->is_residue;
    }
    enum op_class op_class = semantics_of(output->ops[A]->name)->op_class;
    double unit = error_bound_unit(finding_array(output, A)->layout, judge->operands);
    bool keeps_size =
        op_class == CLASS_COPIES || op_class == CLASS_MULTIPLIES || op_class == CLASS_MOVES;
    return only_residues && isfinite(output->distance.absolute) &&
           (keeps_size ? any && output->distance.norm <= RESIDUE_UNITS * unit * fmax(terms, 1)
                       : output->distance.norm <= RESIDUE_UNITS * unit * terms);
}

static bool gives_back_input(const struct op *const ops[RUNS])
{
    int copied = exemption_copied_input(ops[A]);
    return copied >= 0 && copied == exemption_copied_input(ops[B]);
}

struct numbers {
    double a, b;
    bool both; /* have it */
};

static struct numbers numbers_at(const struct op *const ops[RUNS], struct argument_place place)
{
    if (!arguments_both_have(ops, place.list, place.index))
        return (struct numbers){0};
    struct elements a = arguments_named(ops[A], place.list),
                    b = arguments_named(ops[B], place.list);
    return (struct numbers){elements_number(&a, place.index), elements_number(&b, place.index),
                            true};
}

static gpointer harmless_key(struct judge *judge, const struct op *const ops[RUNS],
                             struct argument_place place)
{
    struct numbers numbers = numbers_at(ops, place);
    return GSIZE_TO_POINTER(
        causes_call_path(judge->causes, ops[A]) ^
        ((uint64_t)g_double_hash(&numbers.a) << 32 | g_double_hash(&numbers.b)) * 31 ^
        (uintptr_t)place.list * (place.index + 1));
}

/*
 * Releases pass some things in other ways: an argument that the other leaves out, an axis counted
 * from the end, a condition by another number. Those are harmless if the results show it.
 */
static bool is_harmless(struct judge *judge, struct pair *pair, struct argument_place place,
                        enum explanation explanation)
{
    const struct op *const *ops = pair->step->ops;
    struct numbers numbers = numbers_at(ops, place);
    const struct layout *layout = ops[A]->counts[OUTPUTS] ? ops[A]->arrays[OUTPUTS]->layout : NULL;
    bool is_whole = numbers.a == floor(numbers.a) && numbers.b == floor(numbers.b);
    if (numbers.both && !is_whole) {
        cause_set causes = 0;
        if ((float)numbers.a == (float)numbers.b && layout && layout->dtype->epsilon >= FLT_EPSILON)
            return true;
        if (!java_values_explain_number(judge->java_values, ops[A], numbers.a, numbers.b, &causes))
            return false;
        pair->causes |= causes;
        pair->is_cause = true;
        return true;
    }
    if (numbers.both &&
        (!exemption_is_library_work(judge->alignment, ops[A]) || g_str_equal(place.list, "rng")))
        return false;
    gpointer key = harmless_key(judge, ops, place);
    if (explanation == EXPLAINED)
        g_hash_table_add(judge->harmless, key);
    return explanation != UNEXPLAINED &&
           (g_hash_table_contains(judge->harmless, key) || (!numbers.both && !pair->causes));
}

static double relative_change(const struct op *const ops[RUNS], struct argument_place place)
{
    struct numbers numbers = numbers_at(ops, place);
    double change = fabs(numbers.a - numbers.b) / fmax(fabs(numbers.a), fabs(numbers.b));
    return numbers.both && !isnan(change) && !g_str_equal(place.list, "rng") ? change : INFINITY;
}

/* ND4J and DL4J seed with System.currentTimeMillis(), at some time in the JVM's life. */
static bool has_clock_seed(const struct judge *judge, int run, const struct op *op)
{
    double now_ms =
        ((double)log_reader_run(judge->runs[run]->reader)->started_ns + (double)op->start_ns) / 1e6;
    double age_ms = now_ms - (double)op->rng[0];
    return age_ms > -CLOCK_SLACK_MS && age_ms < fmin(LONGEST_LIFE_MS, now_ms / 2);
}

/* Blames all the arguments that differ, as one cause, if any can have changed the result. */
static void judge_arguments(struct judge *judge, struct pair *pair, struct finding *finding,
                            enum explanation explanation)
{
    const struct op *const *ops = pair->step->ops;
    GArray *places = judge->arguments;
    arguments_differences(ops, places);
    if (!places->len || gives_back_input(ops))
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < places->len;) {
        struct argument_place place = g_array_index(places, struct argument_place, i);
        if (is_harmless(judge, pair, place, explanation)) {
            g_array_remove_index(places, i);
            continue;
        }
        g_string_append(names, semantics_argument_name(ops[A], place.list, place.index));
        i++;
    }
    if (!places->len)
        return;
    finding->kind = FINDING_ARGS;
    finding->argument = g_array_index(places, struct argument_place, 0).list;
    finding->argument_index = g_array_index(places, struct argument_place, 0).index;
    finding->has_clock_seed =
        g_str_equal(finding->argument, "rng") && ops[A]->rng[0] != ops[B]->rng[0] &&
        (has_clock_seed(judge, A, ops[A]) || has_clock_seed(judge, B, ops[B]));
    struct cause *cause = causes_add(judge->causes, finding, g_intern_string(names->str),
                                     judge->steps_before + judge->now);
    for (guint i = 0; i < places->len; i++) {
        struct argument_place place = g_array_index(places, struct argument_place, i);
        struct culprit culprit = {ops[A], semantics_argument_name(ops[A], place.list, place.index)};
        causes_blame(judge->causes, cause, culprit, relative_change(ops, place));
    }
    pair->causes |= cause->bit;
    pair->is_cause = true;
}

static void blame_op(struct judge *judge, struct pair *pair, struct finding *output,
                     enum finding_kind kind)
{
    /* Sizes of 1 are no difference, unless the op takes them for one. */
    struct finding shapes = structure_other_shapes(output->ops, INPUTS);
    output->kind = kind;
    pair->causes |= judge_blame(judge, shapes.kind ? &shapes : output, NULL);
    pair->is_cause = true;
}

/* From inputs of one shape, that is the doing of the arguments, of the caller, or of the op. */
static void judge_other_shape(struct judge *judge, struct pair *pair, struct finding *output)
{
    if (!pair->has_other_shapes && !pair->is_cause)
        judge_arguments(judge, pair, output, UNEXPLAINED);
    bool follows_values = input_error(judge) > 0 && pair->causes;
    if (!pair->has_other_shapes && !pair->is_cause && !follows_values) {
        /* Only a custom op works out the shape of its result. */
        bool is_given = !g_str_has_prefix(output->ops[A]->entry, "execCustomOp") ||
                        !judge->alignment->between_releases;
        blame_op(judge, pair, output, is_given ? FINDING_SHAPES : FINDING_OUTPUTS);
    }
    finding_keep_first(&judge->judgement.first_structure, output, output->kind);
    judge->structural |= pair->has_other_shapes ? 0 : pair->causes;
    judge->used |= pair->causes;
    judge_note(judge, output, pair->causes, false);
}

static void judge_difference(struct judge *judge, struct pair *pair, struct finding *output,
                             bool *saw_arguments)
{
    output->input_error = input_error(judge);
    output->kind = FINDING_ROUNDING;
    enum explanation explanation = pair->has_other_shapes ? LOOSELY : explain(judge, pair, output);
    if (!*saw_arguments && !pair->has_other_shapes)
        judge_arguments(judge, pair, output, explanation);
    *saw_arguments = true;
    if (explanation == UNEXPLAINED && !pair->is_cause)
        blame_op(judge, pair, output, FINDING_OUTPUTS);
    finding_keep_first(&judge->judgement.first_bits, output, output->kind);

    bool residue = explanation <= LOOSELY && !pair->is_cause && is_residue(judge, output);
    bool is_past = !residue && judge_is_past_tolerance(judge, output);
    bool is_estimated = output->distance.evidence != EVIDENCE_VALUES;
    if (!pair->is_cause && explanation == UNDECIDED && is_estimated && !pair->causes && !is_past)
        pair->doubt = MAX(pair->doubt, DOUBT_UNSHOWN);
    else if (!pair->is_cause && explanation != EXPLAINED && is_past)
        pair->doubt = MAX(pair->doubt, DOUBT_UNVERIFIED);
    judge_note(judge, output, pair->causes, residue);
    if (!residue)
        java_values_offer(judge->java_values, output, pair->causes);
}

/* Another release may lay out its own arrays in another way. */
static void judge_placement(struct judge *judge, struct pair *pair, struct finding output)
{
    if (pair->causes || exemption_is_library_work(judge->alignment, output.ops[A]) ||
        !placements_differ(judge->placements, judge->runs, output.slots))
        return;
    output.kind = FINDING_SHAPES;
    output.distance = (struct distance){.evidence = EVIDENCE_NONE};
    pair->causes |= judge_blame(judge, &output, NULL);
}

/* Other arguments are harmless only where the results show that they are. */
static void judge_unseen_results(struct judge *judge, struct pair *pair)
{
    const struct op *const *ops = pair->step->ops;
    struct finding finding = {.ops = {ops[A], ops[B]}};
    if (!ops[A]->partial && !ops[B]->partial && !structure_has_failed(ops[A]) &&
        !pair->has_other_shapes)
        judge_arguments(judge, pair, &finding, UNDECIDED);
    finding_keep_first(&judge->judgement.first_bits, &finding, finding.kind);
    judge->used |= pair->causes;
    /* Such as a dot product, which goes back to Java in a register. */
    for (guint i = 0; !ops[A]->counts[OUTPUTS] && i < judge->operands->len; i++) {
        finding = finding_about_array(FINDING_NONE, ops, INPUTS, operand_at(judge, i)->position);
        if (judge_measure(judge, &finding) && distance_differs(&finding.distance))
            java_values_offer(judge->java_values, &finding, pair->causes);
    }
}

void judge_results(struct judge *judge, struct pair *pair)
{
    struct step *step = pair->step;
    const struct op *a = step->ops[A], *b = step->ops[B];
    bool has_ended = a->status == OP_OK && b->status == OP_OK;
    unsigned count = !has_ended                 ? 0
                     : a->partial || b->partial ? MIN(a->counts[OUTPUTS], b->counts[OUTPUTS])
                                                : MAX(a->counts[OUTPUTS], b->counts[OUTPUTS]);
    bool all_seen = count, all_same = true, all_agree = true, saw_arguments = false;
    for (unsigned position = 0; position < count; position++) {
        struct finding output = finding_about_array(FINDING_NONE, step->ops, OUTPUTS, position);
        const struct array *x = finding_array(&output, A), *y = finding_array(&output, B);
        if (!x || !y || (x->layout != y->layout && !structure_same_but_for_ones(x, y))) {
            judge_other_shape(judge, pair, &output);
            all_same = all_agree = false;
        } else if (!semantics_writes(a)) {
            continue;
        } else if (!judge_measure(judge, &output)) {
            judge_note(judge, &output, pair->causes, false);
            pair->doubt = DOUBT_LACKING;
            all_seen = all_same = all_agree = false;
        } else {
            step->error = fmaxf(step->error, (float)distance_relative(&output.distance));
            if (distance_differs(&output.distance))
                judge_difference(judge, pair, &output, &saw_arguments);
            judge_placement(judge, pair, output);
            all_same &= !distance_differs(&output.distance);
            all_agree &=
                !judge_is_past_tolerance(judge, &output) || taint_of(output.slots[A])->is_residue;
        }
    }
    for (unsigned position = count; position < MAX(a->counts[OUTPUTS], b->counts[OUTPUTS]);
         position++) {
        struct finding unseen = finding_about_array(FINDING_NONE, step->ops, OUTPUTS, position);
        judge_note(judge, &unseen, pair->causes, false);
    }
    if (!all_seen && !saw_arguments)
        judge_unseen_results(judge, pair);
    judge->judgement.same_pairs += all_same && (count || !pair->causes);
    judge->judgement.agreeing_pairs += all_agree && (count || !pair->causes);
}
