#include "replay/specimen.h"

#include "analysis/ops/semantics.h"
#include "nd4j/entries.h"
#include "replay/request.h"

static gpointer make_entries(G_GNUC_UNUSED gpointer unused)
{
    return entries_new();
}

static const struct entry *entry_of(const struct op *op)
{
    static GOnce once = G_ONCE_INIT;
    return entries_find(g_once(&once, make_entries, NULL), op->entry, CONVENTION_BUFFER);
}

static enum skip check_arrays(const struct op *op)
{
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++) {
            const struct array *array = &op->arrays[side][i];
            if (array->missing == MISSING_ABSENT)
                continue;
            if (!array->layout)
                return array->missing == MISSING_OPAQUE ? SKIP_UNKNOWN_CALL : SKIP_PARTIAL;
            if (side == INPUTS && array->missing && array->layout->length &&
                semantics_reading(op, i) != IGNORES)
                return SKIP_NO_VALUES;
        }
    }
    return SKIP_NOTHING;
}

enum skip specimen_check(const struct op *op)
{
    const struct entry *entry = entry_of(op);
    if (!entry || entry->spec.kind == ENTRY_SHAPES || strlen(op->name) >= REQUEST_NAME_BYTES ||
        g_str_has_prefix(op->name, "custom#"))
        return SKIP_UNKNOWN_CALL;
    if (op->partial)
        return SKIP_PARTIAL;
    bool has_ended = op->status == OP_OK || op->status == OP_FAILED;
    if (entry->has_unseen_arguments ||
        (entry->spec.kind == ENTRY_BLAS && has_ended && !op->counts[OUTPUTS]))
        return SKIP_UNSEEN_NUMBERS;
    /* Only a custom op can make its own. */
    if (!has_ended && entry->spec.kind != ENTRY_CUSTOM)
        return SKIP_NO_OUTPUTS;
    return check_arrays(op);
}

static bool load_input(struct specimen *specimen, const struct array *input,
                       struct elements *elements)
{
    GBytes *values = recent_values_get(specimen->recent, input->content);
    if (!values) {
        void *memory = log_reader_values(specimen->reader, input, elements);
        if (!memory)
            return false;
        recent_values_put(specimen->recent, input->content,
                          values = g_bytes_new_take(memory, elements->bytes));
    }
    g_ptr_array_add(specimen->memory, values);
    *elements = (struct elements){input->layout->dtype, .length = input->layout->length};
    elements->data = g_bytes_get_data(values, &elements->bytes);
    return elements_are_sound(elements);
}

struct specimen *specimen_new(struct log_reader *reader, struct recent_values *recent,
                              const struct op *op)
{
    g_autoptr(Specimen) specimen = g_new(struct specimen, 1);
    *specimen = (struct specimen){
        .op = op,
        .reader = reader,
        .recent = recent,
        .is_blas = entry_of(op)->spec.kind == ENTRY_BLAS,
        .inputs = g_new0(struct elements, op->counts[INPUTS]),
        .memory = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
        const struct array *input = &op->arrays[INPUTS][i];
        if (!input->layout || !input->layout->length ||
            load_input(specimen, input, &specimen->inputs[i]))
            continue;
        if (semantics_reading(op, i) != IGNORES)
            return NULL;
        specimen->inputs[i] = (struct elements){0};
    }
    return g_steal_pointer(&specimen);
}

void specimen_free(struct specimen *specimen)
{
    g_free(specimen->inputs);
    g_ptr_array_unref(specimen->memory);
    g_free(specimen);
}
