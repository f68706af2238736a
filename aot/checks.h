/* What the JVM warned of, and what else may be wrong with a cache. */
#pragma once

#include "aot/cache.h"

enum aot_warning_kind {
    AOT_WARNING_MIXED, /* files of different runs */
    AOT_WARNING_SKIPPED,
    AOT_WARNING_REVERTED,
    /* These are oplog's own checks: */
    AOT_WARNING_REFUSED,
    AOT_WARNING_JDK,
    AOT_WARNING_UNCACHED,
    AOT_WARNING_UNTRAINED,
    AOT_WARNING_KINDS,
};

extern const char *const aot_warning_kind_names[AOT_WARNING_KINDS + 1]; /* ends with NULL */

struct aot_warning {
    enum aot_warning_kind kind;
    const char *subject;         /* a class or a package; or NULL */
    const char *detail;          /* the JVM's reason or its name, or the first example; or NULL */
    int64_t count;               /* of entries, classes or methods */
    enum aot_file_kind files[2]; /* that disagree */
};

/* Of struct aot_warning, in order of kind. The strings last as long as the cache. */
GArray *aot_warnings(const struct aot_cache *cache);
