#include "user/scopes/models.h"

#include "user/scopes/plan.h"

#include <string.h>

static const struct {
    enum meaning meaning;
    const char *holder, *count;
} counters[] = {
    {LIST_COUNTER, "layerWiseConfigurations", "iterationCount"},
    {GRAPH_COUNTER, "configuration", "iterationCount"},
    {SAMEDIFF_COUNTER, NULL, "iteration"},
};

uint64_t models_unwrap(struct heap *heap, uint64_t object)
{
    for (uint64_t inner; (inner = heap_follow(heap, object, "underlying"));)
        object = inner;
    return object;
}

/* The String that names a layer's configuration, or else the one that it wraps. */
static uint64_t configured_name(struct heap *heap, uint64_t layer)
{
    uint64_t name = 0;
    while (layer && !(name = heap_follow(heap, layer, "layerName")))
        layer = heap_follow(heap, layer, "underlying|layer|fwd");
    return name;
}

static uint64_t list_of(struct heap *heap, uint64_t network)
{
    return heap_follow(heap, network, "layerWiseConfigurations.confs");
}

static uint64_t list_layer(struct heap *heap, uint64_t network, int64_t index)
{
    return heap_follow(heap, heap_element(heap, list_of(heap, network), index), "layer");
}

static uint64_t graph_layer_name(struct heap *heap, uint64_t network, int64_t index)
{
    uint64_t layer = heap_element(heap, heap_follow(heap, network, "layers"), index);
    return configured_name(heap, heap_follow(heap, models_unwrap(heap, layer), "conf.layer"));
}

char *models_layer_name(struct heap *heap, uint64_t network, int64_t index)
{
    return heap_string(heap, list_of(heap, network)
                                 ? configured_name(heap, list_layer(heap, network, index))
                                 : graph_layer_name(heap, network, index));
}

static void read_list_layer(struct heap *heap, uint64_t network, int64_t index,
                            struct found_scope *found)
{
    uint64_t layer = list_layer(heap, network, index);
    found->layer = heap_string(heap, configured_name(heap, layer));
    found->layer_type = heap_class_name(heap, layer);
    found->layer_index = MAX(index, NO_LAYER);
}

/* Its type is that of its configuration, as in a list. An input has none. */
static void read_vertex(struct heap *heap, uint64_t network, uint64_t wrapped,
                        struct found_scope *found)
{
    uint64_t vertex = models_unwrap(heap, wrapped), name = heap_follow(heap, vertex, "vertexName");
    uint64_t configured =
        heap_lookup(heap, heap_follow(heap, network, "configuration.vertices"), name);
    int64_t index = heap_number(heap, vertex, "vertexIndex", NO_LAYER);
    found->layer = heap_string(heap, name);
    found->layer_type =
        heap_class_name(heap, heap_follow(heap, configured, "layerConf.layer") ?: configured ?: vertex);
    found->layer_index = MAX(index, NO_LAYER);
}

static void read_named_vertex(struct heap *heap, uint64_t network, uint64_t name,
                              struct found_scope *found)
{
    read_vertex(heap, network, heap_lookup(heap, heap_follow(heap, network, "verticesMap"), name),
                found);
}

static void read_layer(struct heap *heap, const struct scope_plan *plan, struct found_scope *found)
{
    uint64_t network = heap_local(heap, &plan->places[LOCAL_MODEL]);
    int64_t index = (int64_t)heap_local(heap, &plan->places[LOCAL_INDEX]);
    if (plan->meanings & LIST_LAYER) {
        read_list_layer(heap, network, index, found);
    } else if (plan->meanings & LIST_OUTPUT) {
        read_list_layer(heap, network, heap_length(heap, list_of(heap, network)) - 1, found);
    } else if (plan->meanings & GRAPH_VERTEX) {
        index = heap_number_at(heap, heap_follow(heap, network, "topologicalOrder"), index, -1);
        read_vertex(heap, network,
                    heap_element(heap, heap_follow(heap, network, "vertices"), index), found);
    } else if (plan->meanings & GRAPH_LAYER) {
        read_named_vertex(heap, network, graph_layer_name(heap, network, index), found);
    } else if (plan->meanings & GRAPH_OUTPUT) {
        uint64_t outputs = heap_follow(heap, network, "configuration.networkOutputs");
        read_named_vertex(heap, network, heap_element(heap, outputs, index), found);
    }
}

static bool is_gradient_graph(struct heap *heap, uint64_t graph, uint64_t parent)
{
    g_autoptr(GArray) functions =
        heap_entries(heap, heap_follow(heap, parent, "sameDiffFunctionInstances"));
    for (guint i = 0; i < functions->len; i++) {
        uint64_t entry = g_array_index(functions, uint64_t, i);
        if (heap_follow(heap, entry, "value") != graph)
            continue;
        g_autofree char *name = heap_string(heap, heap_follow(heap, entry, "key"));
        return g_strcmp0(name, "grad") == 0;
    }
    return false;
}

/* Training runs a copy of the user's graph, to which the backward ops have been added. */
static enum phase phase_of_op(struct heap *heap, uint64_t op, uint64_t graph)
{
    uint64_t ops = heap_follow(heap, graph, "ops"), owner = heap_follow(heap, op, "op.sameDiff");
    /* Before M2, the copies of the forward ops still belong to the user's graph. */
    if (!heap_is_map(heap, ops) || (owner != graph && !is_gradient_graph(heap, owner, graph)))
        return PHASE_UNKNOWN;
    return heap_lookup(heap, ops, heap_follow(heap, op, "name")) ? PHASE_FORWARD : PHASE_BACKWARD;
}

static void read_node(struct heap *heap, const struct scope_plan *plan, struct found_scope *found)
{
    uint64_t node = heap_local(heap, &plan->places[LOCAL_NODE]);
    if (plan->meanings & SAMEDIFF_VARIABLE) {
        found->variable = heap_string(heap, node);
    } else if (plan->meanings & SAMEDIFF_OP) {
        found->graph_op = heap_string(heap, heap_follow(heap, node, "name"));
        found->variable =
            heap_string(heap, heap_element(heap, heap_follow(heap, node, "outputsOfOp"), 0));
        found->phase = phase_of_op(heap, node, heap_local(heap, &plan->places[LOCAL_GRAPH]));
    }
}

static void read_counter(struct heap *heap, const struct scope_plan *plan,
                         struct found_scope *found)
{
    uint64_t counter = heap_local(heap, &plan->places[LOCAL_COUNTER]);
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        if (!(plan->meanings & counters[i].meaning))
            continue;
        const char *field = counters[i].holder;
        uint64_t holder = field ? heap_follow(heap, counter, field) : counter;
        uint32_t to_holder = field ? heap_offset(heap, counter, field) : 0;
        uint32_t to_count = heap_offset(heap, holder, counters[i].count);
        if (!to_count || MAX(to_holder, to_count) > UINT16_MAX)
            return;
        found->known = (struct known_scope){.holder = to_holder, .iteration = to_count};
        found->iteration =
            (int64_t)(int32_t)heap_number(heap, holder, counters[i].count, 0) - plan->counted;
    }
}

struct found_scope models_read_scope(struct heap *heap, const struct scope_plan *plan)
{
    struct found_scope found = {.layer_index = NO_LAYER, .iteration = NO_ITERATION};
    read_layer(heap, plan, &found);
    read_node(heap, plan, &found);
    read_counter(heap, plan, &found);
    return found;
}

void found_scope_clear(struct found_scope *found)
{
    g_free(found->layer);
    g_free(found->variable);
    g_free(found->graph_op);
    *found = (struct found_scope){.layer_index = NO_LAYER, .iteration = NO_ITERATION};
}
