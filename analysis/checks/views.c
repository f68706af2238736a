/* Views that reach past their buffers. */
#include "analysis/checks/check.h"
#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"

#define KEY "view"

/* Strings have no size, and their places in the buffer are offsets that the buffer holds. */
bool view_is_past_buffer(const struct array *array)
{
    if (!array->buffer_bytes || !array->layout || !array->layout->dtype->size)
        return false;
    struct range range = view_range(array);
    return range.high &&
           (range.low < array->buffer || range.high - array->buffer > array->buffer_bytes);
}

static struct warning warning_of(const struct op *op, enum side side, unsigned position)
{
    const struct array *array = &op->arrays[side][position];
    struct range range = view_range(array);
    int64_t size = (int64_t)array->layout->dtype->size;
    uint64_t furthest = range.low < array->buffer ? range.low : range.high - size;
    return (struct warning){
        .kind = WARNING_BOUNDS,
        .trouble = TROUBLE_VIEW,
        .overrun = {side, position, (int64_t)(furthest - array->buffer) / size}};
}

void check_views(struct check *check, const struct op *op)
{
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++) {
            if (!view_is_past_buffer(&op->arrays[side][i]) ||
                (side == INPUTS && semantics_reading(op, i) == IGNORES))
                continue;
            if (!check_is_repeat(check, op, KEY))
                check_report(check, op, KEY, warning_of(op, side, i));
            return;
        }
    }
}
