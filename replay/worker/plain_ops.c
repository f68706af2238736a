/* The functions that are ops in themselves, such as sort. Each takes its arguments in its own way.
 */
#include "replay/worker/call.h"

struct words {
    intptr_t all[MOST_WORDS];
    size_t count;
    GPtrArray *memory;
};

#define PUT(words, ...)                                                                            \
    put(words, (intptr_t[]){__VA_ARGS__}, sizeof((intptr_t[]){__VA_ARGS__}) / sizeof(intptr_t))

static void put(struct words *words, const intptr_t *more, size_t count)
{
    memcpy(words->all + words->count, more, count * sizeof *more);
    words->count += count;
}

/* The last two are for a GPU. */
static void put_raw(struct words *words, const struct native_array *array)
{
    PUT(words, WORD(array->data), call_shape_info(array), 0, 0);
}

static void put_array(struct words *words, struct call *call, struct native_array *array)
{
    PUT(words, call_data(call, array), call_shape_info(array), 0, 0);
    words->count -= call->library->release->convention == CONVENTION_BUFFER;
}

static intptr_t *new_list(struct words *words, size_t count)
{
    intptr_t *list = g_new0(intptr_t, count + 1);
    g_ptr_array_add(words->memory, list);
    return list;
}

static intptr_t list_data(struct words *words, struct call *call, enum side side, unsigned count)
{
    intptr_t *list = new_list(words, count);
    for (unsigned i = 0; i < count; i++)
        list[i] = WORD(call_array(call, side, i)->data);
    return WORD(list);
}

static int64_t length_of(const struct native_array *array)
{
    return array->shared.layout.length;
}

/* A log lacks the axis along which these go. It is known if only one has the right size. */
static int only_axis_of(const struct native_array *array, int64_t size)
{
    int axis = -1, count = 0;
    for (int i = 0; i < array->shared.layout.rank; i++)
        if (array->shared.layout.shape[i] == size && !count++)
            axis = i;
    return count == 1 || size == 1 ? axis : -1;
}

static struct sub_arrays slices_along(struct call *call, const struct native_array *array, int axis)
{
    int32_t others[LAYOUT_MAX_RANK], count = 0;
    for (int i = 0; i < array->shared.layout.rank; i++)
        if (i != axis || array->shared.layout.rank == 1)
            others[count++] = i;
    return call_sub_arrays(call, array, others, count);
}

static bool for_sort(struct words *words, struct call *call)
{
    put_raw(words, call_array(call, INPUTS, 0));
    PUT(words, call_number(call, "descending", 0));
    return true;
}

static bool for_sort_tad(struct words *words, struct call *call)
{
    const struct native_array *x = call_array(call, INPUTS, 0),
                              *axes = call_argument(call, "dimensions");
    struct sub_arrays parts =
        call_sub_arrays(call, x, (const int32_t *)axes->data, length_of(axes));
    put_raw(words, x);
    PUT(words, WORD(axes->data), length_of(axes), parts.shape_info, parts.offsets,
        call_number(call, "descending", 0));
    return true;
}

static bool for_pull_rows(struct words *words, struct call *call)
{
    struct native_array *x = call_array(call, INPUTS, 0), *z = call_array(call, OUTPUTS, 0);
    const struct native_array *indexes = call_argument(call, "indexes");
    int axis = only_axis_of(z, length_of(indexes));
    for (int i = 0; i < z->shared.layout.rank; i++)
        axis = x->shared.layout.shape[i] != z->shared.layout.shape[i] ? i : axis;
    if (axis < 0)
        return false;
    struct sub_arrays from = slices_along(call, x, axis), to = slices_along(call, z, axis);
    put_array(words, call, x);
    put_array(words, call, z);
    PUT(words, length_of(indexes), WORD(indexes->data), from.shape_info, from.offsets,
        to.shape_info, to.offsets);
    return true;
}

static bool for_tear(struct words *words, struct call *call)
{
    struct native_array *x = call_array(call, INPUTS, 0);
    guint count = call->sides[OUTPUTS]->len;
    int axis = only_axis_of(x, count);
    if (axis < 0)
        return false;
    struct sub_arrays parts = slices_along(call, x, axis);
    put_array(words, call, x);
    PUT(words, list_data(words, call, OUTPUTS, count),
        call_shape_info(call_array(call, OUTPUTS, 0)), parts.shape_info, parts.offsets);
    return true;
}

static bool for_shuffle(struct words *words, struct call *call)
{
    const struct native_array *map = call_argument(call, "map");
    guint count = call->sides[INPUTS]->len;
    intptr_t *shapes = new_list(words, count), *part_shapes = new_list(words, count),
             *offsets = new_list(words, count);
    for (guint i = 0; i < count; i++) {
        const struct native_array *x = call_array(call, INPUTS, i);
        int axis = only_axis_of(x, length_of(map));
        if (axis < 0)
            return false;
        struct sub_arrays parts = slices_along(call, x, axis);
        shapes[i] = call_shape_info(x);
        part_shapes[i] = parts.shape_info;
        offsets[i] = parts.offsets;
    }
    intptr_t data = list_data(words, call, INPUTS, count);
    PUT(words, data, WORD(shapes), 0, 0, data, WORD(shapes), 0, 0, count, WORD(map->data),
        WORD(part_shapes), WORD(offsets));
    return true;
}

static void put_terms(struct words *words, struct call *call, guint count)
{
    const struct native_array *first = call_array(call, INPUTS, 0);
    PUT(words, list_data(words, call, INPUTS, count), call_shape_info(first), 0, 0);
    put_raw(words, call_array(call, OUTPUTS, 0));
    PUT(words, count, length_of(first));
}

static bool for_average(struct words *words, struct call *call)
{
    put_terms(words, call, call->sides[INPUTS]->len);
    PUT(words, call_number(call, "propagate", 0));
    return true;
}

/* Its last input is what its output held. */
static bool for_accumulate(struct words *words, struct call *call)
{
    put_terms(words, call, MAX(1, call->sides[INPUTS]->len) - 1);
    return true;
}

/* Sub-arrays of one shape, as the first of them and the offsets of all. */
static void put_parts(struct words *words, struct call *call, guint first, guint count)
{
    const struct native_array *base = call_array(call, INPUTS, first);
    intptr_t *offsets = new_list(words, count);
    for (guint i = 0; i < count; i++)
        offsets[i] = (call_array(call, INPUTS, first + i)->data - base->data) /
                     (intptr_t)base->shared.layout.dtype->size;
    PUT(words, WORD(base->data), call_shape_info(base), WORD(offsets), 0, 0, 0);
}

/* The log has only the sub-arrays that were picked, so the indexes become 0, 1, 2 and so on. */
static bool for_scatter_update(struct words *words, struct call *call)
{
    struct native_array *indexes = call_argument(call, "indexes");
    guint count = call->sides[OUTPUTS]->len;
    if (!count || length_of(indexes) < count)
        return false;
    size_t size = indexes->shared.layout.dtype->size;
    for (uint64_t i = 0; i < count; i++)
        memcpy(indexes->data + i * size, &i, size);
    PUT(words, call_number(call, "operation", 0), count);
    put_parts(words, call, 0, count);
    put_parts(words, call, count, count);
    put_raw(words, indexes);
    return true;
}

static bool for_convert_types(struct words *words, struct call *call)
{
    const struct native_array *x = call_array(call, INPUTS, 0);
    PUT(words, call_number(call, "from", 0), WORD(x->data), length_of(x),
        call_number(call, "to", 0), WORD(call_array(call, OUTPUTS, 0)->data));
    return true;
}

static const struct {
    const char *name;
    bool (*put)(struct words *words, struct call *call); /* false if the log does not tell enough */
} functions[] = {
    {"sort", for_sort},
    {"sortTad", for_sort_tad},
    {"pullRows", for_pull_rows},
    {"tear", for_tear},
    {"shuffle", for_shuffle},
    {"average", for_average},
    {"accumulate", for_accumulate},
    {"scatterUpdate", for_scatter_update},
    {"convertTypes", for_convert_types},
};

void call_plain_op(struct call *call, const struct entry *entry)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    /* The first argument is a list of pointers for a GPU. */
    struct words words = {.count = 1, .memory = memory};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (g_str_equal(entry->name, functions[i].name) && functions[i].put(&words, call)) {
            call_entry(call, entry->name, words.all, false);
            return;
        }
    }
    call->reply.outcome = OUTCOME_UNKNOWN;
}
