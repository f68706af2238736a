/* Views that reach past their buffers. */
#include "analysis/checks/check.h"
#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"

#include <inttypes.h>

#define TROUBLE "view"

/* Strings have no size, and their places in the buffer are offsets that the buffer holds. */
bool view_is_past_buffer(const struct array *array)
{
    if (!array->buffer_bytes || !array->layout || !array->layout->dtype->size)
        return false;
    struct range range = view_range(array);
    return range.high &&
           (range.low < array->buffer || range.high - array->buffer > array->buffer_bytes);
}

static GString *describe(const struct op *op, enum side side, unsigned position)
{
    const struct array *array = &op->arrays[side][position];
    const struct layout *layout = array->layout;
    struct range range = view_range(array);
    int64_t size = (int64_t)layout->dtype->size;
    uint64_t furthest = range.low < array->buffer ? range.low : range.high - size;
    GString *message = g_string_new(NULL);
    check_append_array(message, op, side, position);
    layout_append_list(g_string_append(message, " with strides "), layout->strides, layout->rank);
    if (array->start)
        g_string_append_printf(message, " from element %" PRId64, array->start / size);
    g_string_append_printf(message, ", reaches element %" PRId64 " of a buffer that holds %" PRIu64,
                           (int64_t)(furthest - array->buffer) / size, array->buffer_bytes / size);
    return message;
}

void check_views(struct check *check, const struct op *op)
{
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++) {
            if (!view_is_past_buffer(&op->arrays[side][i]) ||
                (side == INPUTS && semantics_reading(op, i) == IGNORES))
                continue;
            if (!check_is_repeat(check, op, TROUBLE))
                check_report(check, WARNING_BOUNDS, op, TROUBLE, describe(op, side, i));
            return;
        }
    }
}
