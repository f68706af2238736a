/*
 * The ops that have an array of a type and shape. That takes a pass over all arrays, which in a
 * long log runs on a thread of its own while the ops found so far are used.
 */
#pragma once

#include "analysis/query/filter.h"

struct shape_scan;

struct shape_scan *shape_scan_new(const struct filter *filter, struct log_reader *reader);
void shape_scan_free(struct shape_scan *shape_scan);
typedef struct shape_scan ShapeScan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShapeScan, shape_scan_free)

/* The next ids, as int64_t and in order, for the caller to free. Perhaps none; NULL at the end. */
GArray *shape_scan_next(struct shape_scan *shape_scan);
