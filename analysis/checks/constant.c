/* Ops whose results cannot depend on their inputs, because each works on one element at a time. */
#include "analysis/checks/check.h"
#include "analysis/ops/semantics.h"

/* One line may meet an axis of 1 now and then, as in a last batch. So all its calls must. */
struct line {
    int64_t first_op, calls;
    bool is_sound;
};

struct constants {
    struct check *check;
    GHashTable *lines; /* by op name and stack, whose frames count */
    GHashTable *sound; /* the stacks of those that are */
};

struct constants *constants_new(struct check *check)
{
    struct constants constants = {check,
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                  g_hash_table_new(NULL, NULL)};
    return g_memdup2(&constants, sizeof constants);
}

static bool normalises_alone(const struct op *op, const struct layout *layout)
{
    struct elements axes;
    int axis = op_argument(op, "i", &axes) && axes.length
                   ? (int)CLAMP(elements_number(&axes, 0), -LAYOUT_MAX_RANK, LAYOUT_MAX_RANK)
                   : -1;
    axis += axis < 0 ? layout->rank : 0;
    return axis >= 0 && axis < layout->rank && layout->shape[axis] == 1;
}

static bool is_constant(struct log_reader *reader, const struct op *op)
{
    const struct array *input = op->arrays[INPUTS], *output = op->arrays[OUTPUTS];
    if (!input || !output || !input->layout || !output->layout || !input->layout->length)
        return false;
    /* Some releases take a column for one vector. */
    struct content result;
    if (log_reader_content(reader, output, &result) && result.summary.min != result.summary.max)
        return false;
    return semantics_of(op->name)->traits & TRAIT_NORMALISES
               ? normalises_alone(op, input->layout)
               : input->layout->length == output->layout->length;
}

void check_constant(struct constants *constants, const struct op_header *header)
{
    const struct semantics *known = semantics_of(header->name);
    /* A graph's ops all have one stack. */
    gpointer place = GSIZE_TO_POINTER(
        ((uintptr_t)header->stack * 31 + (uintptr_t)header->name) * 31 + (uintptr_t)header->scope);
    if ((known->op_class != CLASS_PICKS && !(known->traits & (TRAIT_NORMALISES | TRAIT_SPREADS))) ||
        header->status != OP_OK || g_hash_table_contains(constants->sound, place))
        return;
    g_autoptr(Op) op = log_reader_op(constants->check->reader, header->id);
    if (!op)
        return;
    g_autofree char *key = check_key_of(op, scope_variable(op->scope) ?: "");
    struct line *line = g_hash_table_lookup(constants->lines, key);
    if (!line)
        g_hash_table_insert(constants->lines, g_steal_pointer(&key),
                            line = g_memdup2(&(struct line){.first_op = op->id}, sizeof *line));
    line->calls++;
    line->is_sound |= !is_constant(constants->check->reader, op);
    if (line->is_sound)
        g_hash_table_add(constants->sound, place);
}

void constants_finish(struct constants *constants)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, constants->lines);
    for (struct line *line; g_hash_table_iter_next(&each, NULL, (gpointer *)&line);)
        if (!line->is_sound && !constants->check->warnings.ran_out)
            check_add(constants->check,
                      (struct warning){WARNING_CONSTANT, TROUBLE_LONE_AXIS, line->first_op,
                                       .repeats = line->calls - 1});
    g_hash_table_unref(constants->lines);
    g_hash_table_unref(constants->sound);
    g_free(constants);
}
