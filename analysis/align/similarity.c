#include "analysis/align/similarity.h"

#include "analysis/compare/arguments.h"

#include <math.h>

/* What each thing that two ops of one name share adds to their score. */
enum {
    SAME_SHAPES = 3,
    SAME_PATH = 3,
    SAME_LINE = 2,
    SAME_WORK = 10, /* for all three of those */
    SAME_ARGUMENTS = 1,
    SAME_LAYER = 2,
    SAME_ITERATION = 1,
    EACH_DIGIT = 2, /* of their inputs, and of their results, that is the same */
    MOST_DIGITS = 5,
};

double similarity_of_arrays(const struct array *a, const struct array *b)
{
    const struct fingerprint *x = a->fingerprint, *y = b->fingerprint;
    if (!x || !y || hash_equal(&x->hash, &y->hash))
        return 0;
    double norm = MAX(x->l2, y->l2);
    if (!(norm > 0 && isfinite(norm)) || a->layout->length != b->layout->length)
        return 1;
    double x_share = x->l2 / norm, y_share = y->l2 / norm;
    double first = x->halves[0] * x_share - y->halves[0] * y_share;
    double second = x->halves[1] * x_share - y->halves[1] * y_share;
    return MAX(fabs(x_share - y_share), sqrt(first * first + second * second));
}

double similarity_of_side(const struct op *a, const struct op *b, enum side side)
{
    double apart = 0;
    for (unsigned i = 0; i < MIN(a->counts[side], b->counts[side]); i++) {
        if (loaded_array((struct operand_ref){a, side, i})->is_ignored)
            continue;
        double array = similarity_of_arrays(&a->arrays[side][i], &b->arrays[side][i]);
        apart = MAX(apart, array);
    }
    return apart;
}

double similarity_of_ops(const struct op *a, const struct op *b)
{
    double inputs = similarity_of_side(a, b, INPUTS), outputs = similarity_of_side(a, b, OUTPUTS);
    return MAX(inputs, outputs);
}

static bool same_method(const struct frame *a, const struct frame *b)
{
    return a && b ? a->class_name == b->class_name && a->method == b->method : a == b;
}

bool similarity_same_path(const struct op *a, const struct op *b)
{
    if (!a->stack || !b->stack || !same_method(stack_site(a->stack), stack_site(b->stack)))
        return false;
    for (int depth = 0;; depth++) {
        const struct frame *frame = stack_frame(a->stack, a->stack->caller + depth);
        if (!same_method(frame, stack_frame(b->stack, b->stack->caller + depth)))
            return false;
        if (!frame)
            return true;
    }
}

static int digits_in(double apart)
{
    static const double limits[MOST_DIGITS] = {1e-1, 1e-2, 1e-3, 1e-4, 1e-5};
    int digits = 0;
    while (digits < MOST_DIGITS && apart <= limits[digits])
        digits++;
    return digits;
}

static bool on_same_line(const struct op *a, const struct op *b)
{
    const struct frame *x = stack_caller(a->stack), *y = stack_caller(b->stack);
    return x && y && x->file == y->file && x->line == y->line;
}

static int score_of_scopes(const struct op *a, const struct op *b)
{
    const struct scope *x = a->scope, *y = b->scope;
    return SAME_LAYER * (x && y && x->layer == y->layer && x->variable == y->variable &&
                         x->phase == y->phase) +
           SAME_ITERATION * (a->iteration != NO_ITERATION && a->iteration == b->iteration);
}

int similarity_score(const struct op *a, const struct op *b, double *apart)
{
    if (a->name != b->name)
        return 0;
    double inputs = similarity_of_side(a, b, INPUTS), outputs = similarity_of_side(a, b, OUTPUTS);
    *apart = MAX(inputs, outputs);
    bool same_shapes = loaded(a)->key == loaded(b)->key,
         same_path = loaded(a)->path == loaded(b)->path;
    bool same_inputs = a->counts[INPUTS] == b->counts[INPUTS] && inputs <= SURELY_NEAR;
    if (!same_shapes && !same_path && !same_inputs && a->status == b->status)
        return 0;
    int digits = digits_in(inputs) + digits_in(outputs);
    bool same_line = on_same_line(a, b);
    size_t index;
    return 1 + score_of_scopes(a, b) + SAME_SHAPES * same_shapes + SAME_PATH * same_path +
           SAME_LINE * same_line + SAME_WORK * (same_shapes && same_path && same_line) +
           SAME_ARGUMENTS * !arguments_first_difference((const struct op *[]){a, b}, &index) +
           (loaded(a)->is_telling || loaded(b)->is_telling ? EACH_DIGIT * digits
                                                           : digits / MOST_DIGITS);
}
