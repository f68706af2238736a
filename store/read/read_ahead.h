/*
 * A pass over a log's ops on a thread of its own, so that reading one overlaps using the last. A
 * log that may change is read on the caller's thread, since a second reader could find another
 * state.
 */
#pragma once

#include "store/read/reader.h"

struct read_ahead;

/* Until this is freed, the caller may use the reader for all but ops. */
struct read_ahead *read_ahead_new(struct log_reader *reader, int64_t first, int64_t last);
void read_ahead_free(struct read_ahead *ahead);
typedef struct read_ahead ReadAhead;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReadAhead, read_ahead_free)

/* The next op, which lasts until the next call; or NULL at the end, and from then on. */
const struct op *read_ahead_next(struct read_ahead *ahead);
/* As log_reader_check(), for the ops that have been handed over. */
bool read_ahead_check(const struct read_ahead *ahead, GError **error);
