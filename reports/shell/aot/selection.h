/* Which of a cache's elements a command is about. */
#pragma once

#include "aot/cache.h"
#include "reports/shell/command.h"

extern const struct option aot_selection_options[];

struct aot_selection {
    const struct aot_cache *cache;
    GHashTable *types;        /* of interned names; NULL for all */
    GStrv packages, excluded; /* either may be NULL */
};

bool aot_selection_parse(const struct request *request, struct aot_selection *selection,
                         GError **error);
void aot_selection_clear(struct aot_selection *selection);
typedef struct aot_selection AotSelection;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AotSelection, aot_selection_clear)

bool aot_selection_passes_name(const struct aot_selection *selection, const char *class_name);
bool aot_selection_passes(const struct aot_selection *selection, int32_t number);

/*
 * Of int32_t: what the request's operand names. That is a class, with or without its package; else
 * a method, as in Adam.instantiate; else any element's whole name, or an address.
 */
GArray *aot_selection_find(const struct request *request, const struct aot_selection *selection,
                           GError **error);
