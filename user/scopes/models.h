/* Where the objects of DL4J and SameDiff keep names and counts. All are read inside heap_begin().
 */
#pragma once

#include "store/model/scope.h"
#include "user/scopes/heap.h"

/* Strings are interned only once they are known not to be garbage. */
struct found_scope {
    char *layer, *variable, *graph_op;
    const char *layer_type;
    int64_t layer_index, iteration;
    enum phase phase;
    struct known_scope known; /* without its number */
};

/* From a plan whose places are addresses. */
struct found_scope models_read_scope(struct heap *heap, const struct scope_plan *plan);
void found_scope_clear(struct found_scope *found);

/* The name of one of a network's `layers`, for g_free(); or NULL. */
char *models_layer_name(struct heap *heap, uint64_t network, int64_t index);
/* The layer or vertex inside any wrappers. */
uint64_t models_unwrap(struct heap *heap, uint64_t object);
