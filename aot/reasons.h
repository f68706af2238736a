/* Why a class is in the cache, and why one is not. */
#pragma once

#include "aot/cache.h"

/*
 * Of int32_t: the shortest chain of links from a program's main class to this one, which is last.
 * It is empty if there is none, as when only reflection loaded the class.
 */
GArray *aot_chain_to(const struct aot_cache *cache, int32_t class_number);

struct aot_skip {
    int32_t class_number;
    const char *reason; /* the JVM's */
    int old_version; /* of its class file, if that is from before Java 6 and could be read; or 0 */
};

/* Of struct aot_skip: the class's own, and then that of each supertype that keeps it out. */
GArray *aot_skips_of(const struct aot_cache *cache, int32_t class_number);
