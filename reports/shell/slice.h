/* Part of an array, chosen as in NumPy. */
#pragma once

#include "base/error.h"
#include "store/model/op.h"

struct slice {
    const struct elements *elements; /* of the whole */
    int rank;
    int64_t length, first;
    int64_t shape[LAYOUT_MAX_RANK], steps[LAYOUT_MAX_RANK];
};

/* `text` is what stands between the brackets: "0, 2:5", "-1", "..., ::2" or "". */
bool slice_parse(const char *text, const struct layout *layout, struct slice *slice,
                 GError **error);

/* Where its element with a row-major index is among those of the whole. */
size_t slice_index(const struct slice *slice, int64_t index);
