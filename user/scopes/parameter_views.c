#include "user/scopes/parameter_views.h"

#include "user/scopes/models.h"

#include <string.h>

enum { MAX_VECTORS = 1 << 16, MAX_LAYERS = 1 << 16, MAX_NESTING = 4, LONGEST_CALL_US = 100000 };

static const struct vector {
    const char *field; /* of a network */
    const char *views; /* a map in each of its layers; SameDiff layers have the first name */
    bool is_gradient;
} vectors[] = {
    {"flattenedParams", "paramTable|params", false},
    {"flattenedGradients", "gradTable|gradientViews", true},
};

static const struct {
    const char *java, *name;
} dtypes[] = {
    {"FLOAT", "float32"}, {"DOUBLE", "float64"}, {"HALF", "float16"}, {"BFLOAT16", "bfloat16"}};

struct parameter_views {
    GHashTable *progress; /* by the id of a vector's INDArray */
};

struct progress {
    int64_t first_op, layers_read;
};

/* One layer's share of one vector. */
struct reading {
    struct heap *heap;
    uint64_t vector_buffer; /* a DataBuffer */
    GArray *parameters;     /* that have no names yet */
    GPtrArray *names;
};

struct parameter_views *parameter_views_new(void)
{
    struct parameter_views views = {g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return g_memdup2(&views, sizeof views);
}

void parameter_views_free(struct parameter_views *views)
{
    g_hash_table_unref(views->progress);
    g_free(views);
}

/* The DataBuffer that owns an INDArray's memory. */
static uint64_t owner_of(struct heap *heap, uint64_t array)
{
    uint64_t data = heap_follow(heap, array, "data");
    return heap_follow(heap, data, "originalBuffer") ?: data;
}

static const struct dtype *dtype_of(struct heap *heap, uint64_t buffer)
{
    g_autofree char *name = heap_string(heap, heap_follow(heap, buffer, "type.name"));
    for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++)
        if (g_strcmp0(name, dtypes[i].java) == 0)
            return dtype_named(dtypes[i].name);
    return NULL;
}

/* From its shapeInfo: the rank, the shape, the strides, and last the order. */
static bool read_layout(struct heap *heap, uint64_t array, struct layout *layout)
{
    uint64_t shape_info = heap_follow(heap, array, "jvmShapeInfo");
    uint64_t numbers = heap_follow(heap, shape_info, "javaShapeInformation");
    int64_t rank = heap_number_at(heap, numbers, 0, -1);
    if (rank < 0 || rank > LAYOUT_MAX_RANK)
        return false;
    layout->rank = (int)rank;
    layout->length = heap_number(heap, shape_info, "length", 0);
    layout->order =
        heap_number_at(heap, numbers, heap_length(heap, numbers) - 1, 0) == 'f' ? 'f' : 'c';
    for (int i = 0; i < rank; i++) {
        layout->shape[i] = heap_number_at(heap, numbers, 1 + i, 0);
        layout->strides[i] = heap_number_at(heap, numbers, 1 + rank + i, 0);
    }
    return layout->dtype;
}

static bool read_view(const struct reading *reading, uint64_t array, struct parameter *parameter)
{
    struct heap *heap = reading->heap;
    uint64_t owner = reading->vector_buffer;
    *parameter = (struct parameter){
        .layout.dtype = dtype_of(heap, owner),
        .buffer = heap_number(heap, heap_follow(heap, owner, "pointer"), "address", 0)};
    if (owner_of(heap, array) != owner || !parameter->buffer ||
        !read_layout(heap, array, &parameter->layout))
        return false;
    int64_t length = heap_number(heap, owner, "length", 0);
    int64_t offset = heap_number(heap, heap_follow(heap, array, "data"), "offset", -1);
    size_t size = parameter->layout.dtype->size;
    parameter->start = (int64_t)((uint64_t)offset * size);
    return offset >= 0 && offset < length &&
           !__builtin_mul_overflow(length, size, &parameter->buffer_bytes) &&
           parameter_is_sound(parameter);
}

/* A Bidirectional layer names its halves' parameters as in "fW" and "bW". */
// NOLINTNEXTLINE(misc-no-recursion): to MAX_NESTING
static void read_views(struct reading *reading, const struct vector *vector, uint64_t wrapped,
                       const char *prefix)
{
    static const char *const halves[] = {"fwd", "bwd"};
    struct heap *heap = reading->heap;
    uint64_t layer = models_unwrap(heap, wrapped);
    if (heap_follow(heap, layer, halves[0])) {
        for (size_t i = 0; i < G_N_ELEMENTS(halves) && strlen(prefix) < MAX_NESTING; i++) {
            g_autofree char *longer = g_strdup_printf("%s%c", prefix, halves[i][0]);
            read_views(reading, vector, heap_follow(heap, layer, halves[i]), longer);
        }
        return;
    }
    g_autoptr(GArray) entries = heap_entries(heap, heap_follow(heap, layer, vector->views));
    for (guint i = 0; i < entries->len; i++) {
        uint64_t entry = g_array_index(entries, uint64_t, i);
        g_autofree char *name = heap_string(heap, heap_follow(heap, entry, "key"));
        struct parameter parameter;
        if (!name || !read_view(reading, heap_follow(heap, entry, "value"), &parameter))
            continue;
        parameter.is_gradient = vector->is_gradient;
        g_array_append_val(reading->parameters, parameter);
        g_ptr_array_add(reading->names, g_strconcat(prefix, name, NULL));
    }
}

/* One layer at a time, so that frequent collections cannot keep a large network from being read. */
static bool read_next_layer(struct parameter_views *views, struct heap *heap,
                            const struct place *place, const struct vector *vector, int64_t op,
                            GArray *all)
{
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(struct parameter));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *layer_name = NULL;
    heap_begin(heap);
    uint64_t network = heap_local(heap, place), array = heap_follow(heap, network, vector->field);
    uint64_t layers = heap_follow(heap, network, "layers");
    int64_t id = heap_number(heap, array, "arrayId", -1);
    const struct progress *begun = g_hash_table_lookup(views->progress, GSIZE_TO_POINTER(id));
    struct progress progress = begun ? *begun : (struct progress){.first_op = op};
    int64_t index = progress.layers_read++;
    bool has_layer = id >= 0 && index < MAX_LAYERS && index < heap_length(heap, layers);
    if (has_layer) {
        struct reading reading = {heap, owner_of(heap, array), parameters, names};
        layer_name = models_layer_name(heap, network, index);
        read_views(&reading, vector, heap_element(heap, layers, index), "");
    }
    enum heap_outcome outcome = heap_end(heap);
    if (outcome == HEAP_DISTURBED || !has_layer)
        return false;
    g_hash_table_insert(views->progress, GSIZE_TO_POINTER(id),
                        g_memdup2(&progress, sizeof progress));
    for (guint i = 0; outcome == HEAP_READ && layer_name && i < parameters->len; i++) {
        struct parameter *parameter = &g_array_index(parameters, struct parameter, i);
        parameter->first_op = progress.first_op;
        parameter->layer = g_intern_string(layer_name);
        parameter->name = g_intern_string(names->pdata[i]);
        g_array_append_vals(all, parameter, 1);
    }
    return true;
}

GArray *parameter_views_read(struct parameter_views *views, struct heap *heap,
                             const struct place *network, int64_t op)
{
    if (g_hash_table_size(views->progress) > MAX_VECTORS)
        g_hash_table_remove_all(views->progress);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct parameter));
    gint64 deadline = g_get_monotonic_time() + LONGEST_CALL_US;
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        while (g_get_monotonic_time() < deadline &&
               read_next_layer(views, heap, network, &vectors[i], op, all))
            ;
    return all;
}
