/* A loaded libnd4j, and calls of its C functions. */
#pragma once

#include "base/error.h"
#include "nd4j/entries.h"

struct custom_op {
    int64_t hash;
    int outputs; /* negative if their number varies */
    bool allows_in_place;
};

struct libnd4j {
    void *handle, *openblas;
    const struct known_release *release;
    GArray *entries;
    GHashTable *custom_ops; /* by name */
    GHashTable *functions;  /* that have been looked up */
};

/* `openblas` and `build_id` may be empty. */
bool libnd4j_load(struct libnd4j *library, const char *path, const char *openblas,
                  const char *build_id, GError **error);

/* Of libnd4j or OpenBLAS; or NULL. The name must last. */
void *libnd4j_function(struct libnd4j *library, const char *name);

enum { MOST_WORDS = 24 };

/* Calls a function whose arguments are all pointers and integers. It ignores those that it lacks.
 */
intptr_t call_with_words(void *function, const intptr_t words[MOST_WORDS]);

#define WORD(pointer) ((intptr_t)(pointer))
/* Of a function that every release has. */
#define LIBND4J(library, name, ...)                                                                \
    call_with_words(libnd4j_function(library, #name), (intptr_t[MOST_WORDS]){__VA_ARGS__})
