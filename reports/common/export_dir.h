/*
 * A folder that an export fills. A new export replaces the one before it, whole or not at all, and
 * never deletes or overwrites a file that oplog did not write: a list in the folder names each of
 * oplog's files with the hash of what was written.
 */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct folder;

/* Creates the folder if need be. Nothing in it changes until folder_commit(). */
struct folder *folder_open(const char *path, GError **error);
void folder_free(struct folder *folder);
typedef struct folder Folder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

/*
 * Starts a file, and ends the one before. The stem may be any text: what is not safe in a file's
 * name is spelled as in a URL. The stream stays the folder's.
 */
FILE *folder_add(struct folder *folder, const char *stem, const char *extension, GError **error);

/* A file with no name, on the same disk; or -1. */
int folder_scratch(const struct folder *folder, GError **error);

bool folder_commit(struct folder *folder, GError **error);
/* After that: how many files with this extension are there besides those just written. */
int64_t folder_count_others(const struct folder *folder, const char *extension);
