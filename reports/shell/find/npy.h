/* NumPy's .npy format, versions 1 to 3. The bytes are untrusted, and nothing is ever unpickled. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "store/model/op.h"

#define NPY_MAGIC "\x93NUMPY"

struct npy_array {
    char *name;
    char *descr;              /* its type as the header has it, such as "<f4" */
    struct layout layout;     /* its dtype is NULL if ND4J has no such type of number */
    struct elements elements; /* row-major and little-endian, if it has a dtype */
};

/* Reads one array, and leaves the cursor after it. It has no name yet. */
struct npy_array *npy_read(struct cursor *cursor, GError **error);
void npy_array_free(struct npy_array *array);
typedef struct npy_array NpyArray;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NpyArray, npy_array_free)
