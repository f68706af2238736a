/* Which frames of DL4J and SameDiff tell an op's scope, and which of their locals. */
#pragma once

#include "user/scopes/locals.h"

/* The bits of a plan's `meanings`. It has at most one from each group. */
enum meaning {
    /* LOCAL_MODEL and LOCAL_INDEX */
    LIST_LAYER = 1 << 0,
    LIST_OUTPUT = 1 << 1,  /* the last layer, with no index */
    GRAPH_VERTEX = 1 << 2, /* the index is into the topological order, */
    GRAPH_LAYER = 1 << 3,  /* into the vertices that are layers, */
    GRAPH_OUTPUT = 1 << 4, /* or into the outputs */
    LAYER_MEANINGS = LIST_LAYER | LIST_OUTPUT | GRAPH_VERTEX | GRAPH_LAYER | GRAPH_OUTPUT,
    /* LOCAL_NODE */
    SAMEDIFF_OP = 1 << 5,
    SAMEDIFF_VARIABLE = 1 << 6,
    NODE_MEANINGS = SAMEDIFF_OP | SAMEDIFF_VARIABLE,
    /* LOCAL_GRAPH */
    SAMEDIFF_GRAPH = 1 << 7,
    /* LOCAL_COUNTER */
    LIST_COUNTER = 1 << 8,
    GRAPH_COUNTER = 1 << 9,
    SAMEDIFF_COUNTER = 1 << 10,
    COUNTER_MEANINGS = LIST_COUNTER | GRAPH_COUNTER | SAMEDIFF_COUNTER,
};

/* `frames` holds struct java_frame. Sets *is_whole to whether all the locals can be read. */
struct scope_plan plan_scope(const struct heap_layout *layout, pid_t pid,
                             const struct stack_request *request, const GArray *frames,
                             bool *is_whole);
