/* Where an array's elements lie in memory. */
#pragma once

#include "store/model/op.h"

/* The addresses of the lowest element and of the byte after the highest. */
struct range {
    uint64_t low, high;
};

/* All zeros for an array with no elements, or with no known address. */
struct range view_range(const struct array *array);

/* Whether two arrays share an element. Views interleave, so their ranges alone do not tell. */
bool view_overlap(const struct array *a, const struct array *b);
/* The same, but it tries millions of elements before it gives up and says yes. */
bool view_overlap_closely(const struct array *a, const struct array *b);
/* Memory is freed and handed out again: such arrays have nothing in common but an address. */
bool view_other_buffers(const struct array *a, const struct array *b);

/* These take only arrays that have a range. */
bool view_same(const struct array *a, const struct array *b);
bool view_is_dense(const struct array *array);
/* Whether the wholes hold all of the part between them. Of a long part it tries a sample. */
bool view_covers(const struct array *wholes, size_t count, const struct array *part);
