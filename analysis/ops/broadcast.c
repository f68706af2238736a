#include "analysis/ops/broadcast.h"

#include "analysis/ops/semantics.h"

static bool lists_axis(const struct elements *dimensions, int axis, int rank)
{
    for (size_t i = 0; i < dimensions->length; i++) {
        double listed = elements_number(dimensions, i);
        if (listed == axis || listed == axis - rank)
            return true;
    }
    return false;
}

/*
 * The y of a legacy broadcast has the output's dimensions that the op names. That of a scalar op
 * has the others: one number for each sub-array along those that it names.
 */
static int64_t index_in_y(const struct op *op, const struct elements *dimensions,
                          const struct layout *output, const int64_t *coordinates)
{
    bool has_named = g_str_has_prefix(op->entry, "execBroadcast");
    if (!has_named && !g_str_has_prefix(op->entry, "execScalar"))
        return NOWHERE;
    int64_t found = 0, length = 1;
    for (int axis = 0; axis < output->rank; axis++) {
        if (lists_axis(dimensions, axis, output->rank) != has_named)
            continue;
        found = found * output->shape[axis] + coordinates[axis];
        length *= output->shape[axis];
    }
    return length == op->arrays[INPUTS][1].layout->length ? found : NOWHERE;
}

int64_t broadcast_index(const struct op *op, unsigned position, const struct layout *output,
                        int64_t index)
{
    const struct layout *input = op->arrays[INPUTS][position].layout;
    const struct semantics *known = semantics_of(op->name);
    bool is_product = known->op_class == CLASS_MATMUL || known->traits & TRAIT_MAY_READ_LAST;
    if (input->length == 1)
        return 0;
    if (index == NOWHERE || !input->length || is_product)
        return NOWHERE;
    if (layout_same_shape(input, output))
        return index;
    int64_t coordinates[LAYOUT_MAX_RANK], found = 0;
    layout_coordinates(output, index, coordinates);
    struct elements dimensions;
    if (op_argument(op, "dimensions", &dimensions))
        return position == 1 ? index_in_y(op, &dimensions, output, coordinates) : NOWHERE;
    for (int i = 0, own = output->rank - input->rank; i < input->rank; i++, own++) {
        if (own < 0 || (input->shape[i] != 1 && input->shape[i] != output->shape[own]))
            return NOWHERE;
        found = found * input->shape[i] + (input->shape[i] == 1 ? 0 : coordinates[own]);
    }
    return found;
}
