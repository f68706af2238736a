#include "reports/shell/slice.h"

#include <inttypes.h>

#define ELLIPSIS "..."

struct axis {
    int number;
    int64_t size, step;
};

/* Leaves *number alone if the text is blank. */
static bool parse_number(char *text, int64_t *number)
{
    return !*g_strstrip(text) ||
           g_ascii_string_to_signed(text, 10, -G_MAXINT64, G_MAXINT64, number, NULL);
}

static int64_t bound_of(int64_t given, int64_t size, int64_t step)
{
    int64_t bound = given < 0 ? given + size : given;
    return step > 0 ? CLAMP(bound, 0, size) : CLAMP(bound, -1, size - 1);
}

static bool take_range(struct slice *slice, char **parts, struct axis axis)
{
    int64_t step = 1;
    if (parts[2] && (parts[3] || !parse_number(parts[2], &step) || step == 0))
        return false;
    int64_t start = step > 0 ? 0 : G_MAXINT64, stop = step > 0 ? G_MAXINT64 : -G_MAXINT64;
    if (!parse_number(parts[0], &start) || !parse_number(parts[1], &stop))
        return false;
    start = bound_of(start, axis.size, step);
    stop = bound_of(stop, axis.size, step);
    int64_t span = step > 0 ? stop - start : start - stop;
    int64_t count = span > 0 ? (span - 1) / ABS(step) + 1 : 0;
    slice->first += count ? start * axis.step : 0;
    slice->shape[slice->rank] = count;
    slice->steps[slice->rank++] = count > 1 ? step * axis.step : 0;
    slice->length *= count;
    return true;
}

static bool take(struct slice *slice, const char *text, struct axis axis, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    int64_t index = 0;
    if (!parts[0] || !(parts[1] ? take_range(slice, parts, axis) : parse_number(parts[0], &index)))
        return fail(error, "'%s' is not an index or a range; write 3, -1, 2:5 or ::2", text);
    if (parts[1])
        return true;
    if (index < -axis.size || index >= axis.size)
        return fail(error, "index %" PRId64 " is out of range for axis %d, whose size is %" PRId64,
                    index, axis.number, axis.size);
    slice->first += (index < 0 ? index + axis.size : index) * axis.step;
    return true;
}

bool slice_parse(const char *text, const struct layout *layout, struct slice *slice, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    int count = (int)g_strv_length(items), ellipsis = -1;
    for (int i = 0; i < count; i++)
        if (g_str_equal(g_strstrip(items[i]), ELLIPSIS) && ellipsis < 0)
            ellipsis = i;
    count -= count && !items[count - 1][0]; /* a last comma */
    int unnamed = layout->rank - count + (ellipsis >= 0);
    if (unnamed < 0)
        return fail(error, "[%s] has too many indexes for an array of rank %d", text, layout->rank);

    *slice = (struct slice){.length = layout->length > 0};
    int64_t step = layout->length;
    for (int axis = 0, gap = ellipsis < 0 ? count : ellipsis; axis < layout->rank; axis++) {
        const char *item = axis < gap             ? items[axis]
                           : axis < gap + unnamed ? ":"
                                                  : items[axis - unnamed + 1];
        step = step ? step / layout->shape[axis] : 0;
        if (!take(slice, item, (struct axis){axis, layout->shape[axis], step}, error))
            return false;
    }
    return true;
}

size_t slice_index(const struct slice *slice, int64_t index)
{
    int64_t offset = slice->first;
    for (int i = slice->rank - 1; i >= 0; index /= slice->shape[i--])
        offset += index % slice->shape[i] * slice->steps[i];
    return offset;
}
