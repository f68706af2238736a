/*
 * Reads a log, which may be still being written: a reader sees it as it was when opened, and never
 * writes to it. A log is untrusted input, and what comes out of a reader has been checked.
 *
 * After the first error a reader returns nothing more. Ask log_reader_check() before trusting that
 * an answer of "nothing" means that the log holds nothing.
 */
#pragma once

#include "base/error.h"
#include "store/identify.h"
#include "store/model/calls.h"
#include "store/model/parameter.h"
#include "store/model/snapshot.h"
#include "store/read/log_set.h"

struct log_reader;

/* One log. store/read/open.h takes a folder of logs too. */
struct log_reader *log_reader_open_file(const char *path, GError **error);
/* Such a folder as it was merged before, and the set of a reader that has one; or NULL. */
struct log_reader *log_reader_open_log_set(struct log_set *log_set, GError **error);
struct log_set *log_reader_log_set(const struct log_reader *reader);
/* A reader of the very same state, for another thread. NULL if the log may have changed since. */
struct log_reader *log_reader_open_again(const struct log_reader *reader);
/* Threads, stacks, scopes and layouts are the reader's: ops that point to them must go first. */
void log_reader_free(struct log_reader *reader);
typedef struct log_reader LogReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReader, log_reader_free)

bool log_reader_check(const struct log_reader *reader, GError **error);

/* Asks `goes_on` many times a second while it reads. At the first "no" the reader fails. */
void log_reader_watch(struct log_reader *reader, bool (*goes_on)(void *data), void *data);

const char *log_reader_path(const struct log_reader *reader);
const struct run *log_reader_run(const struct log_reader *reader);

/* Starts a pass over the ops with ids from `first` to `last`, both included. */
void log_reader_scan(struct log_reader *reader, int64_t first, int64_t last);
/* The next op of the pass, for the caller to free, or NULL at its end. */
struct op *log_reader_next(struct log_reader *reader);
/* The same, but what it points at stays the reader's, until the next op is read. */
bool log_reader_borrow_next(struct log_reader *reader, struct op *op);

/* One op, for the caller to free, or NULL if the log lacks it. This ends a pass. */
struct op *log_reader_op(struct log_reader *reader, int64_t id);
bool log_reader_has_tests(struct log_reader *reader);
/* The highest id, or NO_OP. */
int64_t log_reader_last_op(struct log_reader *reader);

/* Of struct snapshot, in the order of their taking; NULL if none. NO_OP gives those of no op. */
const GPtrArray *log_reader_snapshots(struct log_reader *reader, int64_t op);
/* Each such array. The caller frees the list. */
GList *log_reader_snapshot_lists(struct log_reader *reader);

/*
 * Of struct traced_call: those of the op's own thread and then of each worker, in order of entry.
 * A thread's first has depth 0, and each is at most one deeper than the last. Times need not nest.
 */
GArray *log_reader_calls(struct log_reader *reader, int64_t op);
/* The first op from that id on that has any, or NO_OP. */
int64_t log_reader_op_with_calls(struct log_reader *reader, int64_t first);

/*
 * Of struct parameter, in order of address: those of the flat vector that was last seen, up to that
 * op, where the array's first element is. None if there was no such vector.
 */
GArray *log_reader_parameters(struct log_reader *reader, const struct op *op,
                              const struct array *array);

/* Starts a pass over the contents from an id on. Their ids count from 1, with no gaps. */
void log_reader_scan_contents(struct log_reader *reader, int64_t first);
/* False at the end of that. */
bool log_reader_next_content(struct log_reader *reader, struct content *content);

/* False if the array has none. */
bool log_reader_content(struct log_reader *reader, const struct array *array,
                        struct content *content);
/* Returns the memory behind *elements, for the caller to free, or NULL if they were not kept. */
void *log_reader_values(struct log_reader *reader, const struct array *array,
                        struct elements *elements);
/* The same, for a content that has been read already. */
void *log_reader_elements(struct log_reader *reader, const struct layout *layout,
                          const struct content *content, struct elements *elements);

/* A line of a frame's source file, for the caller to free; NULL if the log lacks it. */
char *log_reader_source(struct log_reader *reader, const struct frame *frame, int64_t line);
/* The same without its indentation, and with spaces for tabs. */
char *log_reader_bare_source(struct log_reader *reader, const struct frame *frame, int64_t line);
/* The path of that file, or NULL. Interned, as those below are. */
const char *log_reader_source_path(struct log_reader *reader, const struct frame *frame);
GPtrArray *log_reader_source_paths(struct log_reader *reader);
/* Whether the log holds, of one of those files, only the lines that stacks name. */
bool log_reader_source_is_partial(struct log_reader *reader, const char *path);

struct numbered_line {
    int64_t number;
    char *text;
};

/* Of struct numbered_line: what the log holds of one of those files, in order. */
GArray *log_reader_source_lines(struct log_reader *reader, const char *path);

/* Gives one frame of one of the reader's stacks a line that the log does not hold. */
void log_reader_override_source(struct log_reader *reader, const struct frame *frame,
                                const char *text);

/* A row of the view SourceCodeLine. Its strings last until the next call that returns one. */
struct source_line {
    const char *package, *class_name, *path;
    const char *modified; /* in UTC: "2024-01-31 23:59:59" */
    int64_t number;
    const char *text;
};

/* One pass over all sources, in order of package, class, path and line. False at its end. */
bool log_reader_next_source(struct log_reader *reader, struct source_line *line);
