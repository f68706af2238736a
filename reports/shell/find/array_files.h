/* The arrays in .npy files, .npz files and folders of them, in the order of their saving. */
#pragma once

#include "reports/shell/find/npy.h"

struct array_files {
    GPtrArray *arrays; /* of struct npy_array */
    int64_t room;      /* the bytes that may still be read */
};

struct array_files array_files_new(void);
void array_files_clear(struct array_files *files);
typedef struct array_files ArrayFiles;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArrayFiles, array_files_clear)

/* Adds those of a file or a folder. A file's kind is told by its first bytes. */
bool array_files_add(struct array_files *files, const char *path, GError **error);
/* The same for a file's bytes. */
bool array_files_add_bytes(struct array_files *files, const char *name, struct cursor *bytes,
                           GError **error);
