/*
 * A folder that an export fills. A new export replaces the one before it, whole or not at all, and
 * never deletes or overwrites a file that oplog did not write: a list in the folder names each of
 * oplog's files with the hash of what was written.
 */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct export_dir;

/* Creates the folder if need be. Nothing in it changes until export_dir_commit(). */
struct export_dir *export_dir_open(const char *path, GError **error);
void export_dir_free(struct export_dir *folder);
typedef struct export_dir ExportDir;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExportDir, export_dir_free)

/*
 * Starts a file, and ends the one before. The stem may be any text: what is not safe in a file's
 * name is spelled as in a URL. The stream stays the folder's.
 */
FILE *export_dir_add(struct export_dir *folder, const char *stem, const char *extension,
                     GError **error);

/* A file with no name, on the same disk; or -1. */
int export_dir_scratch(const struct export_dir *folder, GError **error);

bool export_dir_commit(struct export_dir *folder, GError **error);
/* After that: how many files with this extension are there besides those just written. */
int64_t export_dir_count_others(const struct export_dir *folder, const char *extension);
