#include "analysis/judge/error_bounds.h"

#include "analysis/ops/semantics.h"

#include <float.h>
#include <math.h>

/* Typical rounding, in units: of arithmetic, and of a function that is approximated. */
#define ARITHMETIC_UNITS 2
#define FUNCTION_UNITS 8
/* What an op of no known class typically makes of its inputs' relative and absolute errors. */
#define RELATIVE_GAIN 12
#define ABSOLUTE_GAIN 0.5
/* An array has this many flips by chance, and this many times the share that its error implies. */
#define FEW_FLIPS 4
#define FLIP_MARGIN 16

static const struct operand *operand_at(const GArray *operands, guint index)
{
    return &g_array_index(operands, struct operand, index);
}

struct operand error_bound_operand(const struct op *op, unsigned position,
                                   const struct fingerprint *known)
{
    const struct layout *layout = op->arrays[INPUTS][position].layout;
    return (struct operand){
        .position = position,
        .layout = layout,
        .norm = known ? known->l2 : 0,
        .trimmed_norm = known ? distance_trimmed_norm(known, layout->length) : 0,
    };
}

double error_bound_unit(const struct layout *output, const GArray *operands)
{
    double epsilon = output->dtype->epsilon;
    for (guint i = 0; i < operands->len && epsilon; i++)
        epsilon = fmax(epsilon, operand_at(operands, i)->layout->dtype->epsilon);
    return fmax(epsilon / ERROR_MARGIN, fmin(epsilon, FLT_EPSILON));
}

double error_bound_scale(const struct op *op)
{
    struct elements numbers;
    bool scales = !(semantics_of(op->name)->traits & TRAIT_STEPS) &&
                  (op_argument(op, "t", &numbers) || op_argument(op, "extra", &numbers)) &&
                  numbers.length == 1;
    return scales ? fmax(1, fabs(elements_number(&numbers, 0))) : 1;
}

bool error_bound_flips(const struct op *op)
{
    const struct semantics *known = semantics_of(op->name);
    return known->traits & TRAIT_STEPS || known->op_class == CLASS_UPDATES ||
           known->op_class == CLASS_PICKS || known->op_class == CLASS_ROUTES;
}

double error_bound_of_flips(const struct fingerprint *result, int64_t length, double input_error)
{
    double largest = fmax(-result->min, result->max);
    return 2 * largest * sqrt(FEW_FLIPS + FLIP_MARGIN * input_error * (double)length);
}

double error_bound_measure(const struct distance *distance)
{
    return fmax(distance_relative(distance), distance->peak / CONCENTRATION);
}

/* Sums over the operands. Those that are `spread` are scaled to the output's length. */
struct totals {
    double relative, absolute, spread_absolute, spread_norm, trimmed_norm, longest;
    bool is_unbounded;
};

static double spread(const struct operand *operand, double norm, double length)
{
    return operand->layout->length ? norm * sqrt(length / (double)operand->layout->length) : 0;
}

static struct totals totals_of(const GArray *operands, double length)
{
    struct totals totals = {0};
    for (guint i = 0; i < operands->len; i++) {
        const struct operand *operand = operand_at(operands, i);
        totals.relative += operand->relative;
        totals.absolute += operand->absolute;
        totals.spread_absolute += spread(operand, operand->absolute, length);
        totals.spread_norm += spread(operand, operand->trimmed_norm, length);
        totals.trimmed_norm = fmax(totals.trimmed_norm, operand->trimmed_norm);
        totals.longest = fmax(totals.longest, (double)operand->layout->length);
        /* Another index or condition can give any result. */
        totals.is_unbounded |=
            isinf(operand->absolute) || (operand->absolute > 0 && !operand->layout->dtype->epsilon);
    }
    return totals;
}

/* What a bound is worked out from. */
struct terms {
    const struct op *op;
    const GArray *operands;
    struct totals totals;
    double length, norm, unit;
    double limit; /* is set where the error that is passed on has a strict one */
};

static struct error_bound typical(double passed_on, double rounding)
{
    return (struct error_bound){.passed_on = passed_on, .rounding = rounding};
}

/* Rounding grows as the root of the number of terms, not as the number, as textbooks allow. */
static struct error_bound of_sums(struct terms *terms, bool averages)
{
    const struct operand *x = operand_at(terms->operands, 0);
    double count = fmax(1, (double)x->layout->length / terms->length);
    double scale = averages ? 1 / count : 1;
    terms->limit = scale * sqrt(count) * x->absolute;
    return typical(fmax(scale * x->absolute, x->relative * terms->norm),
                   ARITHMETIC_UNITS * terms->unit * sqrt(count) * (terms->norm + scale * x->norm));
}

static struct error_bound of_matmul(struct terms *terms)
{
    const struct operand *x = operand_at(terms->operands, 0), *y = operand_at(terms->operands, 1);
    double root = pow(
        fmax(1, (double)x->layout->length * (double)y->layout->length / terms->length), 1.0 / 4);
    /* BLAS's alpha is not recorded, but shows in the size of the result. */
    struct elements numbers;
    double alpha =
        op_argument(terms->op, "t", &numbers) && numbers.length
            ? fabs(elements_number(&numbers, 0))
            : fmax(1, x->norm * y->norm > 0 ? root * terms->norm / x->norm / y->norm : 0);
    double added = terms->totals.absolute - x->absolute - y->absolute;
    double products = alpha * (x->absolute * y->norm + x->norm * y->absolute);
    terms->limit = products + 2 * added;
    return typical(fmax(products / root, (x->relative + y->relative) * terms->norm) + added,
                   ARITHMETIC_UNITS * terms->unit *
                       (root * terms->norm + alpha * x->norm * y->norm));
}

static struct error_bound of_gradient(const struct terms *terms)
{
    const struct operand *x = operand_at(terms->operands, 0), *g = operand_at(terms->operands, 1);
    double size = fmax(terms->norm, spread(g, g->norm, terms->length));
    return typical(spread(g, g->absolute, terms->length) + size * spread(x, x->absolute, 1),
                   FUNCTION_UNITS * terms->unit * size);
}

static struct error_bound of_other(const struct terms *terms)
{
    const struct totals *in = &terms->totals;
    double root = sqrt(fmax(1, in->longest / terms->length));
    return typical(fmax(RELATIVE_GAIN * in->relative * terms->norm, ABSOLUTE_GAIN * in->absolute),
                   terms->unit *
                       (FUNCTION_UNITS * root * terms->norm + ABSOLUTE_GAIN * in->trimmed_norm));
}

static struct error_bound of_class(struct terms *terms, const struct tolerance *tolerance)
{
    const struct totals *in = &terms->totals;
    double norm = terms->norm, ones = sqrt(terms->length), count = terms->operands->len;
    double arithmetic = ARITHMETIC_UNITS * terms->unit, function = FUNCTION_UNITS * terms->unit;
    switch (semantics_of(terms->op->name)->op_class) {
    case CLASS_FILLS:
    case CLASS_COPIES:
        return typical(in->spread_absolute, terms->unit * norm / ERROR_MARGIN);
    case CLASS_DRAWS: /* generators make about 24 bits in any type, and their tails fewer */
        return typical(
            in->relative * norm,
            fmax(arithmetic * norm, fmax(tolerance->rtol, DEFAULT_RTOL) * norm / ERROR_MARGIN));
    case CLASS_ADDS:
        return typical(error_bound_scale(terms->op) * in->spread_absolute,
                       arithmetic * (norm + in->spread_norm));
    case CLASS_MULTIPLIES:
        return typical(in->relative * norm, arithmetic * norm);
    case CLASS_SMOOTH:
        return typical(in->spread_absolute * fmax(1, norm / ones),
                       function * norm + terms->unit * ones);
    case CLASS_LOGS:
        return typical(in->relative * ones, function * norm + terms->unit * ones);
    case CLASS_GRADIENT:
        return count == 2 ? of_gradient(terms) : of_other(terms);
    case CLASS_UPDATES:
        return typical(2 * in->relative * norm, function * norm);
    case CLASS_COMPARES:
    case CLASS_PICKS:
        return typical(0, 0);
    case CLASS_MOVES:
    case CLASS_ROUTES:
        return typical(fmax(in->absolute, in->spread_absolute), arithmetic * norm);
    case CLASS_SUMS:
    case CLASS_AVERAGES:
        return count ? of_sums(terms, semantics_of(terms->op->name)->op_class == CLASS_AVERAGES)
                     : of_other(terms);
    case CLASS_MATMUL:
        return count >= 2 ? of_matmul(terms) : of_other(terms);
    default:
        return of_other(terms);
    }
}

struct error_bound error_bound_of(const struct op *op, const struct layout *output,
                                  const struct fingerprint *result, const GArray *operands,
                                  const struct tolerance *tolerance)
{
    double length = fmax(1, (double)output->length);
    struct terms terms = {.op = op,
                          .operands = operands,
                          .totals = totals_of(operands, length),
                          .length = length,
                          .norm = result->l2,
                          .unit = error_bound_unit(output, operands),
                          .limit = NAN};
    if (terms.totals.is_unbounded)
        return (struct error_bound){INFINITY, 0, INFINITY, INFINITY};
    struct error_bound bound = output->dtype->epsilon ? of_class(&terms, tolerance) : typical(0, 0);
    double rounding = ERROR_MARGIN * bound.rounding + tolerance->resolution * sqrt(length);
    bound.likely = rounding + fmax(ERROR_MARGIN * bound.passed_on, 2 * terms.limit);
    bound.most = isnan(terms.limit) ? rounding + CONCENTRATION * ERROR_MARGIN * bound.passed_on
                                    : bound.likely;
    if (terms.totals.absolute > 0 && (error_bound_flips(op) || !output->dtype->epsilon))
        bound.most += error_bound_of_flips(result, output->length, terms.totals.relative);
    return bound;
}

double error_bound_on_equal_inputs(struct log_reader *reader, const struct op *op,
                                   const struct layout *output, double norm)
{
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(struct operand));
    for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
        const struct array *input = &op->arrays[INPUTS][i];
        if (!input->layout || semantics_reading(op, i) != READS)
            continue;
        struct fingerprint storage;
        struct operand operand =
            error_bound_operand(op, i, fingerprint_read(reader, input, &storage));
        g_array_append_val(operands, operand);
    }
    return error_bound_of(op, output, &(struct fingerprint){.l2 = norm}, operands,
                          &(struct tolerance){.rtol = DEFAULT_RTOL})
        .likely;
}
