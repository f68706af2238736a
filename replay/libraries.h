/* Finding the files of a libnd4j. Nothing here loads one, and no path comes from a log. */
#pragma once

#include "base/scratch.h"
#include "nd4j/releases.h"

struct native_library {
    char *path;                          /* of libnd4jcpu.so */
    char *openblas;                      /* NULL if none was found with it */
    char *given;                         /* as the user named it, or its jar */
    const char *build_id;                /* that it must have, or NULL */
    const struct known_release *release; /* once a worker has loaded it */
    struct scratch unpacked;
};

/* From a folder of jars, an nd4j-native jar, a libnd4jcpu.so, or a release's name. */
struct native_library *native_library_named(const char *name, GError **error);
/* From the user's JavaCPP cache or Maven repository. */
struct native_library *native_library_published(const struct published_build *build,
                                                GError **error);
void native_library_free(struct native_library *library);
typedef struct native_library NativeLibrary;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NativeLibrary, native_library_free)
