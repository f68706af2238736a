/* The files that -Xlog writes about an AOT cache: telling their kinds, and reading their lines. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/*
 * The JVM that trains hands over to a child, which assembles the cache and renames the parent's
 * files to FILE.0. The order is that in which they are read.
 */
enum aot_file_kind {
    AOT_MAP,
    AOT_PARENT_MAP,
    AOT_PARENT_LOG,
    AOT_TRAINING_LOG,
    AOT_PRODUCTION_LOG,
    AOT_FILE_KINDS,
    AOT_FOREIGN = AOT_FILE_KINDS,
};

struct aot_file {
    const char *path; /* interned */
    enum aot_file_kind kind;
    bool is_piece; /* of a production log that was rotated, and not the first */
    bool is_cut;   /* in the middle of its last line; set once it has been read */
};

/* By its content. What cannot be read is foreign. */
struct aot_file aot_file_at(const char *path);
/* Whether two paths lead to one file. */
bool aot_file_is_same(const struct aot_file *a, const struct aot_file *b);
/* Adds, to an array of struct aot_file, those of FILE.0 to FILE.4 that belong with it. */
void aot_file_add_rotated(const struct aot_file *file, GArray *files);

struct aot_lines {
    FILE *stream;
    char *buffer;
    size_t capacity;
    bool is_cut;
};

/* The next whole line, without its decorations and its end, for the caller to change; or NULL. */
char *aot_lines_next(struct aot_lines *lines);

void aot_lines_clear(struct aot_lines *lines);
typedef struct aot_lines AotLines;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AotLines, aot_lines_clear)

/* What follows a prefix, or NULL if the text has another start. */
static inline char *aot_after(char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}
