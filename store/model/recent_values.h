/* The values of the contents that were last used. Most inputs were just some op's outputs. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct recent_values;

struct recent_values *recent_values_new(size_t most_bytes);
void recent_values_free(struct recent_values *recent);
typedef struct recent_values RecentValues;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecentValues, recent_values_free)

/* A new reference, or NULL. */
GBytes *recent_values_get(struct recent_values *recent, int64_t content);
/* Takes a reference of its own, unless they would fill more than half of it. */
void recent_values_put(struct recent_values *recent, int64_t content, GBytes *values);
