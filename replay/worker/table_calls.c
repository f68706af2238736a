/* Legacy ops and BLAS: each argument goes to the position at which the probes read it. */
#include "nd4j/legacy_ops.h"
#include "replay/worker/call.h"

enum { OP_NUMBER = 1 };

/* BLAS is given a vector's step or a matrix's leading dimension, and its lowest address. */
static void put_blas_array(struct call *call, const struct operand_spec *spec,
                           const struct native_array *array, intptr_t *words)
{
    const struct layout *layout = &array->shared.layout;
    /* LAPACK checks that of a matrix which it is not to write, too. */
    int64_t step = !array->data ? MAX(1, call_array(call, INPUTS, 0)->shared.layout.length)
                                : layout->strides[layout->rank == 2 && layout->order == 'f'];
    int64_t back = spec->form == FORM_VECTOR && step < 0 ? (layout->length - 1) * step : 0;
    words[spec->data] = array->data ? WORD(array->data + back * (int64_t)layout->dtype->size) : 0;
    if (spec->other != NO_POSITION)
        words[spec->other] = step;
}

static void put_operands(struct call *call, const struct entry *entry, intptr_t *words)
{
    unsigned next[SIDES] = {0};
    for (const struct operand_spec *spec = entry->spec.operands;
         spec < entry->spec.operands + MAX_ENTRY_OPERANDS && spec->form; spec++) {
        const char *name = entries_argument_name(spec->use);
        struct native_array *array = name ? call_argument(call, name) : NULL;
        for (enum side side = INPUTS; !name && side < SIDES; side++)
            if (spec->use & (side == INPUTS ? USE_INPUT : USE_OUTPUT))
                array = call_array(call, side, next[side]++);
        if (!array)
            continue;
        if (spec->form == FORM_VECTOR || spec->form == FORM_MATRIX) {
            put_blas_array(call, spec, array, words);
        } else if (spec->form == FORM_EXTRA) {
            words[spec->data] = WORD(array->data);
        } else {
            words[spec->data] = call_data(call, array);
            words[spec->shape] = call_shape_info(array);
        }
    }
}

static void put_sub_arrays(struct call *call, const struct entry *entry, intptr_t *words)
{
    const struct native_array *dimensions = call_argument(call, "dimensions");
    const struct native_array *arrays[] = {call_array(call, INPUTS, 0),
                                           entry->spec.family == FAMILY_REDUCE3
                                               ? call_array(call, INPUTS, 1)
                                               : call_array(call, OUTPUTS, 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        struct sub_arrays parts = call_sub_arrays(
            call, arrays[i], (const int32_t *)dimensions->data, dimensions->shared.layout.length);
        words[entry->sub_arrays + 2 * i] = parts.shape_info;
        words[entry->sub_arrays + 2 * i + 1] = parts.offsets;
    }
}

static void call_legacy_op(struct call *call, const struct entry *entry, intptr_t *words)
{
    if ((words[OP_NUMBER] = legacy_op_number(entry->spec.family, call->request->name)) ==
        NO_LEGACY_OP) {
        call->reply.outcome = OUTCOME_UNKNOWN;
        return;
    }
    const struct legacy_family *family = &legacy_families[entry->spec.family];
    if (words[OP_NUMBER] < family->count && family->ops[words[OP_NUMBER]].is_since_beta7 &&
        call->library->release == &known_releases[0]) {
        call->reply.outcome = OUTCOME_ABSENT;
        return;
    }
    if (entry->sub_arrays)
        put_sub_arrays(call, entry, words);
    intptr_t generator = entry->spec.rng ? LIBND4J(call->library, createRandomGenerator, 1, 1) : 0;
    if (generator)
        LIBND4J(call->library, setRandomGeneratorStates, words[entry->spec.rng] = generator,
                call->request->rng[0], call->request->rng[1]);
    call_entry(call, entry->name, words, false);
    if (generator)
        LIBND4J(call->library, deleteRandomGenerator, generator);
}

void call_by_table(struct call *call, const struct entry *entry)
{
    intptr_t words[MOST_WORDS] = {0};
    put_operands(call, entry, words);
    for (const struct scalar_spec *scalar = entry->scalars;
         scalar < entry->scalars + MAX_ENTRY_SCALARS && scalar->name; scalar++)
        words[scalar->position] = call_number(call, scalar->name, 0);
    if (entry->spec.kind == ENTRY_LEGACY) {
        call_legacy_op(call, entry, words);
        return;
    }
    /* gesvd wants room for what is left if it does not converge, after all that is recorded. */
    g_autofree double *spare =
        g_new0(double, call_array(call, INPUTS, 0)->shared.layout.length + 1);
    for (int i = MAX_CALL_ARGS; i-- > 0 && !words[i];)
        words[i] = g_str_has_suffix(entry->name, "gesvd") ? WORD(spare) : 0;
    call_entry(call, entry->name, words, entry->spec.returns_status);
}
