#pragma once

#include "aot/cache.h"

/* `files` are struct aot_file, in any order. It fails for a map that is cut short. */
struct aot_cache *aot_load(const GArray *files, GError **error);
