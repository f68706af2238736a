/* Finds where each network's parameters lie in its flat vectors, from the views that layers keep.
 */
#pragma once

#include "store/model/parameter.h"
#include "user/scopes/heap.h"

struct parameter_views;

struct parameter_views *parameter_views_new(void);
void parameter_views_free(struct parameter_views *views);

/*
 * Of struct parameter, without their process: those of the network in a local that no earlier call
 * returned. A collection or a time limit may stop it early.
 */
GArray *parameter_views_read(struct parameter_views *views, struct heap *heap,
                             const struct place *network, int64_t op);
