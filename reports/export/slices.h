/* The stretches of each thread that lie in one test, iteration, phase or layer. */
#pragma once

#include "store/read/scan.h"

/* Outermost first. A slice lies inside those of the levels before its own. */
enum slice_level { SLICE_TEST, SLICE_ITERATION, SLICE_PHASE, SLICE_PLACE, SLICE_LEVELS };

struct enclosing_slice {
    enum slice_level level;
    struct op_header first; /* of its ops */
    int64_t ops;
    int64_t start_ns, end_ns; /* the end is NO_TIME if its last op was not seen to end */
};

typedef void slice_visitor(const struct enclosing_slice *slice, void *data);

struct slices;

struct slices *slices_new(slice_visitor *visit, void *data);
/* Visits the slices that end before this op. Each thread's ops must come in order. */
void slices_add(struct slices *slices, const struct op *op);
/* Visits those that are still open, and frees it. */
void slices_finish(struct slices *slices);
