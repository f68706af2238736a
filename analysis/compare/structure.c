#include "analysis/compare/structure.h"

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

struct finding structure_other_shapes(const struct op *const ops[RUNS], enum side side)
{
    bool whole = !ops[A]->partial && !ops[B]->partial;
    unsigned a = ops[A]->counts[side], b = ops[B]->counts[side];
    for (unsigned position = 0; position < (whole ? MAX(a, b) : MIN(a, b)); position++)
        if (shapes_differ(position < a ? &ops[A]->arrays[side][position] : NULL,
                          position < b ? &ops[B]->arrays[side][position] : NULL))
            return finding_about_array(FINDING_SHAPES, ops, side, position);
    return (struct finding){.kind = FINDING_NONE};
}

bool structure_same_sizes(const struct layout *a, const struct layout *b)
{
    for (int i = 0, j = 0;; i++, j++) {
        while (i < a->rank && a->shape[i] == 1)
            i++;
        while (j < b->rank && b->shape[j] == 1)
            j++;
        if (i == a->rank || j == b->rank)
            return i == a->rank && j == b->rank && a->length == b->length;
        if (a->shape[i] != b->shape[j])
            return false;
    }
}

bool structure_same_but_for_ones(const struct array *first, const struct array *second)
{
    const struct layout *a = first->layout, *b = second->layout;
    return a && b ? a->dtype == b->dtype && structure_same_sizes(a, b)
                  : !shapes_differ(first, second);
}

bool structure_other_part(const struct array *a, const struct array *b)
{
    return a->layout && b->layout && a->layout->length && a->buffer_bytes &&
           a->buffer_bytes == b->buffer_bytes && a->start != b->start &&
           layout_same_shape(a->layout, b->layout) && a->layout->dtype == b->layout->dtype &&
           memcmp(a->layout->strides, b->layout->strides, a->layout->rank * sizeof(int64_t)) == 0;
}
