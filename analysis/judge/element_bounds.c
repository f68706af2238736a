#include "analysis/judge/element_bounds.h"

#include "analysis/compare/structure.h"
#include "analysis/judge/flips.h"
#include "analysis/ops/broadcast.h"
#include "analysis/ops/semantics.h"

#include <float.h>
#include <math.h>

/* Rounding at most, in units: of arithmetic, and of a function that is approximated. */
#define ARITHMETIC_UNITS 16
#define FUNCTION_UNITS 64
/* Covers slopes a little over 1, small powers, and second-order terms. */
#define GAIN 4
/* An input that has moved by this much says nothing of a result that is not linear in it. */
#define FAR 0.5
/* Results below these have lost digits, or been flushed to zero. */
#define LEAST_FLOAT16 0x1p-14
#define FLOAT16_EPSILON 0x1p-10

enum { MOST_OPERANDS = 8 };

struct check {
    const struct op *op;
    enum op_class op_class;
    const struct finding *output;
    const GArray *operands;
    struct values results, inputs[MOST_OPERANDS];
    bool is_alike[MOST_OPERANDS]; /* it has the result's shape */
    double unit, scale, floor, largest_result;
};

static void check_clear(struct check *check)
{
    values_clear(&check->results);
    for (int i = 0; i < MOST_OPERANDS; i++)
        values_clear(&check->inputs[i]);
}
typedef struct check Check;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

static unsigned position_of(const struct check *check, guint index)
{
    return g_array_index(check->operands, struct operand, index).position;
}

static bool load(struct value_cache *cache, struct check *check)
{
    const struct op *const *ops = check->output->ops;
    const struct array *result = finding_array(check->output, A);
    for (guint i = 0; i < check->operands->len; i++) {
        const struct array *a = &ops[A]->arrays[INPUTS][position_of(check, i)];
        unsigned other = g_array_index(check->operands, struct operand, i).b_position;
        if (!values_load(cache, a, &ops[B]->arrays[INPUTS][other], &check->inputs[i]))
            return false;
        check->is_alike[i] = structure_same_sizes(a->layout, result->layout);
    }
    return values_load(cache, result, finding_array(check->output, B), &check->results);
}

static bool gather(const struct check *check, size_t index, struct element *inputs)
{
    for (guint i = 0; i < check->operands->len; i++) {
        int64_t own =
            check->is_alike[i] ? (int64_t)index
            : check->inputs[i].length == 1
                ? 0
                : broadcast_index(check->op, position_of(check, i),
                                  finding_array(check->output, A)->layout, (int64_t)index);
        if (own == NOWHERE)
            return false;
        inputs[i] = values_at(&check->inputs[i], own);
    }
    return true;
}

static double bound_of(const struct check *check, const struct element *inputs, double size)
{
    double apart = 0, relative = 0, sizes = 0;
    for (guint i = 0; i < check->operands->len; i++) {
        apart += inputs[i].apart;
        relative += inputs[i].apart > 0 ? inputs[i].apart / inputs[i].size : 0;
        sizes += inputs[i].size;
    }
    if (isinf(apart))
        return INFINITY;
    double arithmetic = ARITHMETIC_UNITS * check->unit, function = FUNCTION_UNITS * check->unit;
    switch (check->op_class) {
    case CLASS_COPIES:
    case CLASS_ADDS:
        return check->scale * (apart + arithmetic * sizes) + arithmetic * size;
    case CLASS_MULTIPLIES:
        return relative < FAR ? (GAIN * relative + arithmetic) * size : INFINITY;
    case CLASS_SMOOTH:
        return (GAIN * (apart + check->unit * sizes) + function) * fmax(1, size);
    case CLASS_LOGS:
        return relative < FAR ? GAIN * relative + function * (1 + size) : INFINITY;
    case CLASS_GRADIENT:
        return GAIN * check->scale *
                   (inputs[1].apart + fmax(inputs[1].size, size) * inputs[0].apart) +
               function * fmax(inputs[1].size, size);
    case CLASS_UPDATES: /* its terms cancel, so a small result is as far off as a large one */
        return relative < FAR ? (GAIN * relative + function) * check->largest_result +
                                    (check->output->slots[A].position ? apart : 0)
                              : INFINITY;
    default:
        return 0;
    }
}

/* A result that has overflowed in one run only was near the end of its type in the other. */
static bool overflows(const struct check *check, struct element result)
{
    double largest = check->floor == LEAST_FLOAT16 ? 1 / LEAST_FLOAT16 : 1 / check->floor;
    return !isnan(result.a) && !isnan(result.b) && result.size >= largest;
}

static enum fit check_elements(struct check *check, double *allowed)
{
    bool steps = semantics_of(check->op->name)->traits & TRAIT_STEPS || !check->unit;
    guint deciding = check->op_class == CLASS_GRADIENT ? 1 : check->operands->len;
    for (size_t i = 0; check->op_class == CLASS_UPDATES && i < check->results.length; i++)
        check->largest_result = fmax(check->largest_result, values_at(&check->results, i).size);
    double squares = 0;
    struct element inputs[MOST_OPERANDS] = {{0}};
    for (size_t i = 0; i < check->results.length; i++) {
        struct element result = values_at(&check->results, i);
        if (result.apart <= check->unit * result.size)
            continue;
        if (!gather(check, i, inputs))
            return FIT_UNKNOWN;
        double bound = bound_of(check, inputs, result.size) + check->floor;
        if (result.apart <= bound)
            squares += bound * bound;
        else if (!(steps && flips_straddle(check->op, inputs, deciding)) &&
                 !(isinf(result.apart) && overflows(check, result)))
            return FIT_BEYOND;
    }
    *allowed = sqrt(squares);
    return FIT_WITHIN;
}

static double furthest_apart(const struct values *values)
{
    double furthest = 0;
    for (size_t i = 0; i < values->length; i++)
        furthest = fmax(furthest, values_at(values, i).apart);
    return furthest;
}

/* No element of the result is further apart than some element of an input. */
static enum fit check_moves(const struct check *check, double *allowed)
{
    double furthest = check->floor;
    for (guint i = 0; i < check->operands->len; i++)
        furthest = fmax(furthest, furthest_apart(&check->inputs[i]));
    for (size_t i = 0; i < check->results.length; i++) {
        struct element result = values_at(&check->results, i);
        if (result.apart > furthest + ARITHMETIC_UNITS * check->unit * result.size)
            return FIT_BEYOND;
    }
    *allowed = furthest * sqrt((double)check->results.length);
    return FIT_WITHIN;
}

static enum fit check_routes(const struct check *check, double *allowed)
{
    /* Windows overlap, so one element may get several gradients. */
    double furthest = 0;
    for (guint i = 1; i < check->operands->len; i++)
        furthest = fmax(furthest, GAIN * GAIN * furthest_apart(&check->inputs[i]));
    *allowed = furthest * sqrt((double)check->results.length);
    if (!check->is_alike[0])
        return FIT_UNKNOWN;
    return flips_explain_routes(&check->inputs[0], &check->results, furthest + check->floor,
                                FUNCTION_UNITS * check->unit)
               ? FIT_WITHIN
               : FIT_BEYOND;
}

enum fit element_bounds_check(struct value_cache *cache, const struct finding *output,
                              const GArray *operands, const struct tolerance *tolerance,
                              double *allowed)
{
    const struct op *op = output->ops[A];
    const struct layout *layout = finding_array(output, A)->layout;
    double epsilon = layout->dtype->epsilon;
    g_auto(Check) check = {
        .op = op,
        .op_class = semantics_of(op->name)->op_class,
        .output = output,
        .operands = operands,
        .unit = error_bound_unit(layout, operands),
        .scale = error_bound_scale(op),
        .floor = tolerance->resolution
                     ?: epsilon == FLOAT16_EPSILON ? LEAST_FLOAT16
                    : epsilon == DBL_EPSILON       ? DBL_MIN
                                                   : FLT_MIN,
    };
    bool is_elementwise =
        semantics_is_elementwise(op) && (check.op_class != CLASS_GRADIENT || operands->len == 2);
    bool is_known = is_elementwise || check.op_class == CLASS_MOVES ||
                    check.op_class == CLASS_PICKS || check.op_class == CLASS_ROUTES;
    if (!is_known || !operands->len || operands->len > MOST_OPERANDS || !load(cache, &check))
        return FIT_UNKNOWN;
    *allowed = 0;
    if (is_elementwise)
        return check_elements(&check, allowed);
    if (check.op_class == CLASS_PICKS)
        return flips_explain_picks(op->arrays[INPUTS][position_of(&check, 0)].layout,
                                   &check.inputs[0], &check.results);
    return (check.op_class == CLASS_MOVES ? check_moves : check_routes)(&check, allowed);
}
