#include "replay/worker/call.h"

#include "base/units.h"
#include "nd4j/data_types.h"
#include "replay/worker/catching.h"

#include <time.h>

/* The step between elements that are evenly spaced, which lets an op ignore the strides; or 0. */
static int64_t elementwise_stride(const struct layout *layout)
{
    int64_t step = 0, elements = 1;
    for (int axis = 0; axis < layout->rank && layout->length; axis++) {
        int i = layout->order == 'f' ? axis : layout->rank - 1 - axis;
        if (layout->shape[i] <= 1)
            continue;
        step = elements == 1 ? layout->strides[i] : step;
        if (step <= 0 || layout->strides[i] % elements || layout->strides[i] / elements != step)
            return 0;
        elements *= layout->shape[i];
    }
    return elements == 1 ? 1 : step;
}

static void describe(struct native_array *array)
{
    const struct layout *layout = &array->shared.layout;
    int64_t *word = array->shape_info;
    *word++ = layout->rank;
    word = mempcpy(word, layout->shape, layout->rank * sizeof *word);
    word = mempcpy(word, layout->strides, layout->rank * sizeof *word);
    *word++ = data_type_flags(layout->dtype) | (layout->length ? 0 : ARRAY_EMPTY);
    *word++ = elementwise_stride(layout);
    *word = (unsigned char)layout->order;
}

struct call call_from_request(struct libnd4j *library, uint8_t *memory)
{
    const struct op_request *request = (const struct op_request *)memory;
    struct call call = {.library = library,
                        .request = g_memdup2(request, sizeof *request),
                        .arrays = g_new0(struct native_array, request->count + 1),
                        .sides = {g_ptr_array_new(), g_ptr_array_new()}};
    for (uint32_t i = 0; i < request->count; i++) {
        struct native_array *array = &call.arrays[i];
        array->shared = request->arrays[i];
        array->data = array->shared.first ? memory + array->shared.first : NULL;
        if ((array->shared.layout.dtype = dtype_named(array->shared.dtype)))
            describe(array);
        if (array->shared.role == ROLE_INPUT || array->shared.role == ROLE_OUTPUT)
            g_ptr_array_add(call.sides[array->shared.role == ROLE_OUTPUT ? OUTPUTS : INPUTS],
                            array);
    }
    return call;
}

void call_clear(struct call *call)
{
    for (uint32_t i = 0; i < call->request->count; i++)
        if (call->arrays[i].buffer)
            LIBND4J(call->library, deleteDataBuffer, call->arrays[i].buffer);
    g_ptr_array_unref(call->sides[INPUTS]);
    g_ptr_array_unref(call->sides[OUTPUTS]);
    g_free(call->arrays);
    g_free((gpointer)call->request);
}

struct native_array *call_array(struct call *call, enum side side, unsigned position)
{
    return position < call->sides[side]->len ? call->sides[side]->pdata[position]
                                             : &call->arrays[call->request->count];
}

struct native_array *call_argument(struct call *call, const char *name)
{
    struct native_array *array = call->arrays;
    while (array < call->arrays + call->request->count && !g_str_equal(array->shared.name, name))
        array++;
    return array;
}

intptr_t call_number(struct call *call, const char *name, size_t index)
{
    const struct native_array *list = call_argument(call, name);
    const struct layout *layout = &list->shared.layout;
    if (index >= (size_t)layout->length)
        return 0;
    return (intptr_t)elements_number(&(struct elements){.dtype = layout->dtype, .data = list->data},
                                     index);
}

intptr_t call_shape_info(const struct native_array *array)
{
    return array->shared.layout.dtype ? WORD(array->shape_info) : 0;
}

intptr_t call_data(struct call *call, struct native_array *array)
{
    const struct dtype *dtype = array->shared.layout.dtype;
    if (call->library->release->convention == CONVENTION_POINTER || !dtype)
        return WORD(array->data);
    if (!array->buffer)
        array->buffer = LIBND4J(call->library, dbCreateExternalDataBuffer,
                                array->shared.room / (intptr_t)MAX(1, dtype->size),
                                data_type_number(dtype), WORD(array->data));
    return array->buffer;
}

/* The library keeps what it works out, so the pack may go. */
struct sub_arrays call_sub_arrays(struct call *call, const struct native_array *array,
                                  const int32_t *dimensions, int64_t count)
{
    g_autofree int32_t *own = g_memdup2(dimensions, count * sizeof *own);
    intptr_t pack =
        LIBND4J(call->library, tadOnlyShapeInfo, call_shape_info(array), WORD(own), count);
    struct sub_arrays found = {LIBND4J(call->library, getPrimaryShapeInfo, pack),
                               LIBND4J(call->library, getPrimaryOffsets, pack)};
    LIBND4J(call->library, deleteTadPack, pack);
    return found;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

struct invocation {
    void *function;
    const intptr_t *words;
    int status;
};

static void invoke(void *data)
{
    struct invocation *invocation = data;
    invocation->status = (int)call_with_words(invocation->function, invocation->words);
}

void call_entry(struct call *call, const char *name, const intptr_t words[MOST_WORDS],
                bool returns_status)
{
    struct reply *reply = &call->reply;
    void *function = libnd4j_function(call->library, name);
    if (!function) {
        reply->outcome = OUTCOME_ABSENT;
        return;
    }
    struct invocation invocation = {function, words, 0};
    int64_t start_ns = now_ns();
    bool has_thrown = !run_catching(invoke, &invocation);
    reply->duration_ns = now_ns() - start_ns;
    int status = returns_status ? invocation.status : 0;
    bool has_error = (int)LIBND4J(call->library, lastErrorCode, 0);
    /* Asking for the text also clears the error. */
    const char *(*message)(void) = libnd4j_function(call->library, "lastErrorMessage");
    g_strlcpy(reply->text,
              has_error    ? message()
              : has_thrown ? "threw something that is not a std::exception"
                           : "",
              sizeof reply->text);
    if (status && !reply->text[0])
        g_snprintf(reply->text, sizeof reply->text, "returned status %d", status);
    reply->outcome = has_error || has_thrown || status ? OUTCOME_FAILED : OUTCOME_RETURNED;
}
