/* Finding the source files in a folder or a jar, and reading them. */
#pragma once

#include "base/error.h"
#include "indexer/open_as_user.h"

#include <stdint.h>

enum { MAX_SOURCE_BYTES = 16 << 20 };

#define SOURCES_JAR_SUFFIX "-sources.jar"
/* Between the path of a jar and the name of an entry. */
#define JAR_SEPARATOR "!/"

struct found {
    const char *path;
    int64_t modified_ns, bytes;

    /* For found_read(). */
    const struct rights *rights;
    struct zip *jar;
    uint64_t entry;
};

struct visitor {
    void (*visit)(void *context, const struct found *found);
    /* Told of what may be or hold sources, and cannot be read. */
    void (*pass_over)(void *context, const char *path, const GError *reason);
    void *context;
};

/*
 * Visits, in order of name, the sources at an absolute path: a file, a jar, or a folder with the
 * -sources.jar files in it. Links are followed, but to no folder twice and to none above the path.
 * Names that start with a dot are left out. Fails only if the path itself cannot be read.
 */
bool source_files_walk(const char *path, const struct rights *rights, const struct visitor *visitor,
                       GError **error);

/* During its visit. */
GString *found_read(const struct found *found, GError **error);
