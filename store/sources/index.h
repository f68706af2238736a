/*
 * The part of a log that can change after its recording: sources, their links to frames, and sites.
 *
 * All changes are one transaction, which a failure, a kill or freeing the index undoes. After the
 * first error nothing more is read or written, and log_index_finish() reports it.
 * The strings in the structures here are interned.
 */
#pragma once

#include "base/error.h"
#include "store/model/stack.h"

struct log_index;

enum index_mode { INDEX_READ, INDEX_WRITE };

struct log_index *log_index_open(const char *path, enum index_mode mode, GError **error);
/* Commits. Only freeing may follow. */
bool log_index_finish(struct log_index *index, GError **error);
void log_index_free(struct log_index *index);
typedef struct log_index LogIndex;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogIndex, log_index_free)

int64_t log_index_started_ns(const struct log_index *index);

/* ## Sources, as store/schema.sql describes them */

enum { NO_USER = -1 };

struct source_root {
    const char *path;
    bool whole;
    int64_t uid, gid; /* or NO_USER */
};

struct source_file {
    int64_t id;
    const char *path, *package, *name, *declares;
    int64_t modified_ns, bytes;
};

/* Of struct source_root, by path: a folder comes before what it holds. */
GArray *log_index_roots(struct log_index *index);
/* A root that is whole stays so. */
void log_index_add_root(struct log_index *index, const struct source_root *root);
void log_index_remove_root(struct log_index *index, const char *path);

/* The paths that a refresh leaves out. */
GPtrArray *log_index_forgotten(struct log_index *index);
void log_index_forget(struct log_index *index, const char *path, bool forgotten);

/* Of struct source_file: all of them, or those of one name by path. */
GArray *log_index_files(struct log_index *index);
GArray *log_index_files_named(struct log_index *index, const char *name);
/* The log chooses its id. A line that is NULL is left out, which makes the file partial. */
void log_index_add_file(struct log_index *index, const struct source_file *file,
                        const GPtrArray *lines);
void log_index_remove_file(struct log_index *index, int64_t file);

/* Whether the log holds only some of its lines. */
bool log_index_is_partial(struct log_index *index, int64_t file);
/* For the caller to free; NULL if the log has no such line. */
char *log_index_line(struct log_index *index, int64_t file, int64_t line);
/* Whether any line up to `last` holds the word. */
bool log_index_mentions(struct log_index *index, int64_t file, int64_t last, const char *word);

/* ## Frames and sites */

struct stored_frame {
    int64_t id;
    struct frame frame;
};

/* Of struct stored_frame: the Java frames that have a line. */
GArray *log_index_frames(struct log_index *index);
/* Says which file holds a frame's line; 0 for none. */
void log_index_link(struct log_index *index, int64_t frame, int64_t file);

typedef void frame_chooser(struct stack *stack, const char *const *prefixes);

GStrv log_index_skipped_prefixes(struct log_index *index);
/* Replaces them, and has `choose` work out each stack's site again. Returns how many moved. */
int64_t log_index_skip(struct log_index *index, const char *const *prefixes, frame_chooser *choose);
/* The same for each caller. The packages, which may be NULL, are not stored. */
int64_t log_index_choose_callers(struct log_index *index, const char *const *packages,
                                 frame_chooser *choose);
