#pragma once

#include "aot/cache.h"

/*
 * `files` are struct aot_file, in any order. It fails for a map that is cut short. *failed is then
 * the path at fault.
 */
struct aot_cache *aot_load(const GArray *files, const char **failed, GError **error);
