#include "analysis/judge/equivalence.h"

#include "analysis/align/similarity.h"
#include "analysis/judge/exemptions.h"
#include "analysis/judge/flips.h"
#include "analysis/ops/semantics.h"

#include <math.h>

/* Results of equal inputs that are further apart than both of these are not the same computation.
 */
#define FAR_APART 0.02
#define FAR_EPSILONS 4

/* An input's place in its op's operands, with the error that it is expected to have. */
static struct operand expect_input(struct operand_ref input, struct taint *all)
{
    struct heritage heritage = heritage_of(input);
    const struct taint *own = taint_of(input);
    const struct taint *taint = own->differs ? own : &heritage.taint;
    struct operand operand = judge_operand(input);
    /* A number from Java that lies where an array did would get all of that array's error. */
    bool is_new_number = heritage.may_be_stale && operand.layout->length == 1;
    operand.absolute = is_new_number ? 0 : taint->absolute;
    operand.rounding = is_new_number ? 0 : taint->rounding;
    all->causes |= taint->causes;
    all->is_estimated |= taint->is_estimated;
    all->epsilon = fmaxf(all->epsilon, taint->epsilon);
    all->may_flip |= taint->may_flip;
    all->is_one_step &= !taint->maker;
    return operand;
}

static double expect_error(struct judge *judge, struct operand_ref result, bool only_rounding)
{
    for (guint i = 0; i < judge->operands->len; i++) {
        struct operand *operand = &g_array_index(judge->operands, struct operand, i);
        operand->absolute = only_rounding ? operand->rounding : operand->absolute;
        operand->relative = operand->norm > 0 ? operand->absolute / operand->norm : 0;
    }
    const struct array *array = ref_array(result);
    const struct fingerprint *known = array->fingerprint;
    if (!known || !array->layout)
        return INFINITY;
    struct error_bound bound =
        error_bound_of(result.op, array->layout, known, judge->operands, &judge->tolerance);
    return hypot(bound.passed_on, bound.rounding);
}

/* Whether it changes the values of an array where they lie, by more than rounding. */
static bool alters_in_place(const struct judge *judge, const struct op *op, double rounding)
{
    const struct array *output = op->arrays[OUTPUTS];
    const struct fingerprint *result = output->fingerprint;
    for (guint i = 0; result && i < judge->operands->len; i++) {
        const struct array *input =
            &op->arrays[INPUTS][g_array_index(judge->operands, struct operand, i).position];
        if (view_range(input).high && view_same(input, output))
            return similarity_of_arrays(input, output) * result->l2 > ERROR_MARGIN * rounding;
    }
    return false;
}

void equivalence_expect(struct judge *judge, int run, const struct op *op)
{
    enum exemption exemption = exemption_of(judge->alignment, op);
    if (exemption == EXEMPT_COPY) {
        struct operand_ref input = {op, INPUTS, exemption_copied_input(op)};
        const struct taint *own = taint_of(input);
        *taint_of((struct operand_ref){op, OUTPUTS, 0}) =
            own->differs ? *own : heritage_of(input).taint;
        return;
    }
    struct taint taint = {.maker = op, .is_one_step = true, .may_flip = error_bound_flips(op)};
    g_array_set_size(judge->operands, 0);
    for (struct operand_ref input = {op, INPUTS, 0}; input.position < op->counts[INPUTS];
         input.position++) {
        enum reading reading = semantics_reading(op, input.position);
        if (reading == IGNORES || !ref_array(input)->layout ||
            (reading == MAY_READ && !heritage_of(input).has_writer))
            continue;
        struct operand operand = expect_input(input, &taint);
        g_array_append_val(judge->operands, operand);
    }
    judge->latest[run] |= taint.causes;
    struct operand_ref result = {op, OUTPUTS, 0};
    for (; result.position < op->counts[OUTPUTS]; result.position++) {
        struct taint *own = taint_of(result);
        const struct layout *layout = ref_array(result)->layout;
        *own = taint;
        own->epsilon = fmaxf(own->epsilon, layout ? (float)layout->dtype->epsilon : 0);
        own->absolute = (float)expect_error(judge, result, false);
    }
    for (result.position = 0; result.position < op->counts[OUTPUTS]; result.position++) {
        struct taint *own = taint_of(result);
        own->rounding = (float)expect_error(judge, result, true);
        own->is_one_step &= !result.position && alters_in_place(judge, op, own->rounding);
    }
}

/* An updater, or a threshold, makes much of the noise in a few elements. */
static bool may_be_flips(struct judge *judge, const struct finding *arrays, double allowed)
{
    const struct array *a = finding_array(arrays, A);
    g_auto(Values) values = {0};
    if (arrays->distance.evidence == EVIDENCE_VALUES)
        return values_load(judge->values, a, finding_array(arrays, B), &values) &&
               flips_are_few(&values, allowed);
    const struct fingerprint *known = a->fingerprint;
    return arrays->distance.absolute <=
           error_bound_of_flips(known, a->layout->length, allowed / arrays->distance.norm) / 2;
}

/* Two ways to one result pass on the same errors, so a loose bound for one yields to the other's.
 */
static float expected_error(const struct taint taints[RUNS])
{
    float a = taints[A].absolute, b = taints[B].absolute;
    if (!taints[A].maker || !taints[B].maker)
        return a + b;
    return fminf(a + b, 2 * CONCENTRATION * fminf(a, b) + taints[A].rounding + taints[B].rounding);
}

enum equivalence equivalence_of(struct judge *judge, const struct finding *arrays,
                                const struct taint taints[RUNS], bool was_shown)
{
    const struct distance *distance = &arrays->distance;
    if (!distance_differs(distance))
        return EQUIVALENT;
    if (distance->evidence == EVIDENCE_HASHES)
        return EQUIVALENT_UNSHOWN;
    const struct layout *layout = finding_array(arrays, A)->layout;
    /* One run alone has been through a coarser type. */
    if (taints[A].epsilon != taints[B].epsilon && layout->dtype->epsilon &&
        fmaxf(taints[A].epsilon, taints[B].epsilon) > layout->dtype->epsilon)
        return NOT_EQUIVALENT;
    double resolution = judge->tolerance.resolution * sqrt((double)layout->length);
    double rounding = ERROR_MARGIN * (taints[A].rounding + taints[B].rounding) + resolution;
    double allowed = ERROR_MARGIN * expected_error(taints) + resolution;
    double error =
        isinf(distance->absolute) ? INFINITY : error_bound_measure(distance) * distance->norm;
    bool has_causes = taints[A].causes | taints[B].causes;
    bool is_estimated = distance->evidence == EVIDENCE_SKETCHES;
    bool is_close = distance_relative(distance) <= DEFAULT_RTOL;
    /* Bounds on rounding are wide in a half type. Only a residue may use all of them. */
    if (!judge->alignment->between_releases && distance->norm > rounding && allowed <= rounding &&
        distance_relative(distance) > fmax(FAR_APART, FAR_EPSILONS * layout->dtype->epsilon))
        return NOT_EQUIVALENT;
    if (error <= rounding || (error <= allowed && is_close && !has_causes))
        return distance_relative_limit(distance) * distance->norm <= allowed ? EQUIVALENT
                                                                             : EQUIVALENT_UNSHOWN;
    if (has_causes)
        return (was_shown && error <= CONCENTRATION * allowed) ||
                       (judge->alignment->between_releases && is_close && error <= allowed)
                   ? EQUIVALENT_BEFORE
                   : NOT_EQUIVALENT;
    if (error <= allowed)
        return EQUIVALENT_BEFORE;
    if ((taints[A].may_flip || taints[B].may_flip) && allowed > rounding &&
        may_be_flips(judge, arrays, allowed))
        return is_estimated ? EQUIVALENT_UNSHOWN : EQUIVALENT_BEFORE;
    return is_estimated && error <= 2 * allowed ? EQUIVALENT_UNSHOWN : NOT_EQUIVALENT;
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

bool equivalence_measure_sorted(struct judge *judge, struct finding *arrays)
{
    g_auto(Values) values = {0};
    if (!values_load(judge->values, finding_array(arrays, A), finding_array(arrays, B), &values))
        return false;
    g_autofree double *numbers = g_new(double, RUNS *values.length + 1);
    struct values sorted = {.length = values.length};
    for (int run = A; run < RUNS; run++) {
        double *own = numbers + run * values.length;
        values.elements[run].dtype->widen(values.elements[run].data, values.length, own);
        qsort(own, values.length, sizeof *own, ascending);
        sorted.elements[run] = (struct elements){dtype_named("float64"), values.length,
                                                 (const uint8_t *)own, values.length * sizeof *own};
    }
    arrays->distance = distance_of_values(&sorted);
    return true;
}
