#include "analysis/load/loaded_op.h"

#include <string.h>

struct loaded_op *loaded_op_new(const struct op *op)
{
    size_t count = op_array_count(op);
    size_t arrays_at = sizeof(struct loaded_op) + count * sizeof(struct loaded_array);
    struct loaded_op *made = g_malloc0(arrays_at + count * sizeof(struct array));
    struct array *arrays = (struct array *)((char *)made + arrays_at);
    made->op = *op;
    for (enum side side = INPUTS; side < SIDES; arrays += op->counts[side++])
        if (op->counts[side])
            made->op.arrays[side] =
                memcpy(arrays, op->arrays[side], op->counts[side] * sizeof *arrays);
    made->op.arguments = op->arguments ? g_array_ref(op->arguments) : NULL;
    made->op.error = g_strdup(op->error);
    return made;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint32_t key_of(const struct op *op)
{
    uint64_t key = mix(0, (uintptr_t)op->name);
    for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
        const struct layout *layout = op->arrays[INPUTS][i].layout;
        key = mix(key, layout ? (uintptr_t)layout->dtype : 0);
        for (int d = 0; layout && d < layout->rank; d++)
            key = layout->shape[d] == 1 ? key : mix(key, layout->shape[d]);
    }
    return key;
}

/* Only three frames count: those between them change with the release, and those outside them with
 * the thread. */
static uint32_t path_of(const struct op *op)
{
    const struct stack *stack = op->stack;
    const struct frame *frames[] = {
        stack_site(stack), stack_caller(stack),
        stack_is_in_library(stack) ? stack_frame(stack, stack->caller - 1) : NULL};
    uint64_t path = mix(0, (uintptr_t)op->name);
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++)
        if (frames[i])
            path = mix(mix(path, (uintptr_t)frames[i]->class_name), (uintptr_t)frames[i]->method);
    return path;
}

void loaded_op_finish(struct loaded_op *made)
{
    const struct op *op = &made->op;
    made->key = key_of(op);
    made->path = path_of(op);
    bool writes = semantics_writes(op);
    for (unsigned i = 0; i < op_array_count(op); i++)
        made->arrays[i].is_ignored =
            i < op->counts[INPUTS] ? semantics_reading(op, i) != READS : !writes;
    const struct fingerprint *result =
        op->counts[OUTPUTS] ? op->arrays[OUTPUTS]->fingerprint : NULL;
    made->is_telling = writes && result && result->l2 > 0;
}

void loaded_op_reset_links(struct loaded_op *op, guint count)
{
    if (op->links != op->few_links)
        g_free(op->links);
    op->links = count > FEW_LINKS ? g_new(struct link, count) : count ? op->few_links : NULL;
    op->link_count = count;
}

void loaded_op_free(struct loaded_op *op)
{
    g_clear_pointer(&op->op.arguments, g_array_unref);
    g_free(op->op.error);
    loaded_op_reset_links(op, 0);
    g_free(op);
}

void loaded_op_keep(const struct op *op)
{
    struct loaded_op *own = loaded(op);
    if (!own || !own->is_judged || own->is_kept)
        return;
    own->is_kept = true;
    loaded_op_keep(own->step->ops[A]);
    loaded_op_keep(own->step->ops[B]);
    for (unsigned i = 0; i < op_array_count(op); i++)
        loaded_op_keep(own->arrays[i].taint.maker);
}
