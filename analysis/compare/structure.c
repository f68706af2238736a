#include "analysis/compare/structure.h"

#include "analysis/compare/arguments.h"

bool structure_has_failed(const struct op *op)
{
    return op->status == OP_FAILED || op->status == OP_CRASHED;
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
    for (unsigned position = 0; position < (whole ? MAX(a, b) : MIN(a, b)); position++)
        if (shapes_differ(position < a ? &ops[A]->arrays[side][position] : NULL,
                          position < b ? &ops[B]->arrays[side][position] : NULL))
            return finding_about_array(FINDING_SHAPES, ops, side, position);
    return (struct finding){FINDING_NONE};
}

bool structure_same_but_for_ones(const struct array *first, const struct array *second)
{
    const struct layout *a = first->layout, *b = second->layout;
    if (!a || !b)
        return !shapes_differ(first, second);
    for (int i = 0, j = 0;; i++, j++) {
        while (i < a->rank && a->shape[i] == 1)
            i++;
        while (j < b->rank && b->shape[j] == 1)
            j++;
        if (i == a->rank || j == b->rank)
            return i == a->rank && j == b->rank && a->dtype == b->dtype && a->length == b->length;
        if (a->shape[i] != b->shape[j])
            return false;
    }
}

static bool differ_only_in_ones(const struct op *const ops[RUNS])
{
    for (enum side side = INPUTS; side < SIDES; side++) {
        if (ops[A]->counts[side] != ops[B]->counts[side])
            return false;
        for (unsigned i = 0; i < ops[A]->counts[side]; i++)
            if (!structure_same_but_for_ones(&ops[A]->arrays[side][i], &ops[B]->arrays[side][i]))
                return false;
    }
    return true;
}

struct finding structure_other_inputs(const struct op *const ops[RUNS])
{
    return other_shapes(ops, INPUTS);
}

struct finding structure_compare(const struct op *const ops[RUNS])
{
    if (ops[A]->status != ops[B]->status &&
        (structure_has_failed(ops[A]) || structure_has_failed(ops[B])))
        return (struct finding){FINDING_FAILURE, {ops[A], ops[B]}};
    if (differ_only_in_ones(ops))
        return (struct finding){FINDING_NONE};
    struct finding finding = other_shapes(ops, INPUTS);
    if (finding.kind || ops[A]->status != OP_OK || ops[B]->status != OP_OK)
        return finding;
    /* From inputs of one shape, outputs of another are the doing of the arguments or of the op. */
    finding = other_shapes(ops, OUTPUTS);
    if (finding.kind) {
        finding.argument = arguments_first_difference(ops, &finding.argument_index);
        finding.kind = finding.argument ? FINDING_ARGS : FINDING_OUTPUTS;
    }
    return finding;
}
