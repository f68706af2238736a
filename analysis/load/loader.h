/* Reading the ops of one run in batches, ahead of the comparison that uses them. */
#pragma once

#include "analysis/load/loaded_op.h"
#include "analysis/query/between.h"

/* Ids, both included. */
struct id_range {
    int64_t first, last;
};

struct batch {
    GPtrArray *ops; /* of struct loaded_op, for the taker to free */
    GArray *lost;   /* of struct id_range: those that the log lacks among them */
    bool ends_part;
};

struct loader;

/*
 * `parts` holds a GArray of struct id_range for each part of the run, and must outlast the loader.
 * With `on_thread` it reads `ahead` ops ahead, and nothing else may use the reader meanwhile,
 * nor `between`, to which it adds every op.
 */
struct loader *loader_new(struct log_reader *reader, struct between_finder *between,
                          const GPtrArray *parts, guint ahead, bool on_thread);
void loader_free(struct loader *loader);

/* The next of the current part, or the first of the next. After an error each is empty, and ends a
 * part. */
struct batch loader_take(struct loader *loader);
