/* A custom op takes all that it needs from a Context. */
#include "replay/worker/call.h"

static bool has_buffers(const struct call *call)
{
    return call->library->release->convention == CONVENTION_BUFFER;
}

static void set_arguments(struct call *call, intptr_t context)
{
    struct libnd4j *library = call->library;
    const struct native_array *t = call_argument(call, "t"), *b = call_argument(call, "b"),
                              *d = call_argument(call, "d");
    int64_t count = call_argument(call, "i")->shared.layout.length;
    g_autofree int64_t *integers = g_new(int64_t, count + 1);
    for (int64_t i = 0; i < count; i++)
        integers[i] = call_number(call, "i", i);
    LIBND4J(library, setGraphContextIArguments, context, WORD(integers), count);
    LIBND4J(library, setGraphContextTArguments, context, WORD(t->data), t->shared.layout.length);
    LIBND4J(library, setGraphContextBArguments, context, WORD(b->data), b->shared.layout.length);
    if (has_buffers(call))
        LIBND4J(library, setGraphContextDArguments, context, WORD(d->data),
                d->shared.layout.length);
    LIBND4J(library, setRandomGeneratorStates,
            LIBND4J(library, getGraphContextRandomGenerator, context), call->request->rng[0],
            call->request->rng[1]);
}

static void set_arrays(struct call *call, intptr_t context, enum side side)
{
    static const char *const setters[CONVENTIONS][SIDES] = {
        [CONVENTION_BUFFER] = {"setGraphContextInputBuffer", "setGraphContextOutputBuffer"},
        [CONVENTION_POINTER] = {"setGraphContextInputArray", "setGraphContextOutputArray"},
    };
    void *set = libnd4j_function(call->library, setters[call->library->release->convention][side]);
    for (guint i = 0; i < call->sides[side]->len; i++) {
        struct native_array *array = call_array(call, side, i);
        if (call_shape_info(array))
            call_with_words(set, (intptr_t[MOST_WORDS]){context, i,
                                                        array->data ? call_data(call, array) : 0,
                                                        call_shape_info(array)});
    }
}

/* A log lists every input of an op in place as an output, even where the op has fewer. */
static bool is_in_place(struct call *call, const struct custom_op *op)
{
    guint count = call->sides[OUTPUTS]->len;
    bool in_place = op->allows_in_place && count == call->sides[INPUTS]->len && op->outputs > 0 &&
                    count > (guint)op->outputs;
    for (guint i = 0; in_place && i < count; i++)
        in_place = call_array(call, INPUTS, i)->data == call_array(call, OUTPUTS, i)->data;
    return in_place;
}

/* An op that writes strings may have moved them. */
static void fetch_strings(struct call *call, struct native_array *output)
{
    const struct layout *layout = &output->shared.layout;
    if (!output->buffer || layout->dtype->kind != DTYPE_STRING)
        return;
    const uint64_t *(*primary)(intptr_t) = libnd4j_function(call->library, "dbPrimaryBuffer");
    const uint64_t *ends = primary(output->buffer);
    uint64_t bytes = (layout->length + 1) * sizeof *ends + ends[layout->length];
    memmove(output->data, ends, MIN(bytes, (uint64_t)output->shared.room));
}

void call_custom_op(struct call *call)
{
    const struct custom_op *op =
        g_hash_table_lookup(call->library->custom_ops, call->request->name);
    if (!op) {
        call->reply.outcome = OUTCOME_ABSENT;
        return;
    }
    intptr_t context = LIBND4J(call->library, createGraphContext, 1);
    set_arguments(call, context);
    LIBND4J(call->library, markGraphContextInplace, context, is_in_place(call, op));
    set_arrays(call, context, INPUTS);
    set_arrays(call, context, OUTPUTS);
    call_entry(call, "execCustomOp2", (intptr_t[MOST_WORDS]){0, op->hash, context}, true);
    for (guint i = 0; call->reply.outcome == OUTCOME_RETURNED && i < call->sides[OUTPUTS]->len; i++)
        fetch_strings(call, call_array(call, OUTPUTS, i));
    LIBND4J(call->library, deleteGraphContext, context);
}
