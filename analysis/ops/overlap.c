#include "analysis/ops/overlap.h"

#include <math.h>

enum {
    MOST_ELEMENTS_TRIED = 1 << 12, /* larger arrays whose ranges overlap are taken to overlap */
    SAMPLES = 256,
};

static uint64_t element_bytes(const struct array *array)
{
    return array->layout->dtype->size ?: 1;
}

static uint64_t step_of(const struct array *array, int dimension)
{
    int64_t stride = array->layout->strides[dimension];
    return (stride < 0 ? -(uint64_t)stride : (uint64_t)stride) * element_bytes(array);
}

struct range view_range(const struct array *array)
{
    const struct layout *layout = array->layout;
    if (!layout || !layout->length || !array->buffer)
        return (struct range){0};
    uint64_t first = array->buffer + array->start;
    struct range range = {first, first + element_bytes(array)};
    for (int i = 0; i < layout->rank; i++) {
        uint64_t reach = (layout->shape[i] - 1) * step_of(array, i);
        if (layout->strides[i] < 0)
            range.low -= reach;
        else
            range.high += reach;
    }
    return range;
}

/* Takes whole steps off the distance from the lowest element, the longest step first. */
static bool holds(const struct array *array, struct range range, uint64_t address)
{
    uint64_t rest = address - range.low;
    for (uint32_t used = 0; rest >= element_bytes(array);) {
        int longest = -1;
        for (int i = 0; i < array->layout->rank; i++)
            if (!(used >> i & 1) && step_of(array, i) > (longest < 0 ? 0 : step_of(array, longest)))
                longest = i;
        if (longest < 0)
            return false;
        used |= 1U << longest;
        uint64_t step = step_of(array, longest);
        rest -= MIN(rest / step, (uint64_t)array->layout->shape[longest] - 1) * step;
    }
    return true;
}

static uint64_t address_of(const struct array *array, struct range range, uint64_t element)
{
    uint64_t address = range.low;
    for (int i = 0; i < array->layout->rank; element /= array->layout->shape[i++])
        address += element % array->layout->shape[i] * step_of(array, i);
    return address;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Its elements lie in runs of `*run` bytes, which start at multiples of the result from the first.
 */
static uint64_t period_of(const struct array *array, uint64_t *run)
{
    const struct layout *layout = array->layout;
    *run = element_bytes(array);
    uint32_t inner = 0;
    for (int i = 0; i < layout->rank; i++) {
        if (inner >> i & 1 || (layout->shape[i] > 1 && step_of(array, i) != *run))
            continue;
        inner |= 1U << i;
        *run *= layout->shape[i];
        i = -1;
    }
    uint64_t period = 0;
    for (int i = 0; i < layout->rank; i++)
        period = inner >> i & 1 ? period : common_divisor(period, step_of(array, i));
    return period;
}

/* As two columns of a matrix do, or two time steps of a sequence. */
static bool interleave(const struct array *a, uint64_t a_low, const struct array *b, uint64_t b_low)
{
    uint64_t a_run, b_run, period = common_divisor(period_of(a, &a_run), period_of(b, &b_run));
    if (!period)
        return false;
    uint64_t ahead = (b_low % period + period - a_low % period) % period;
    return ahead >= a_run && period - ahead >= b_run;
}

static bool overlap(const struct array *a, const struct array *b, int64_t most_tried)
{
    struct range x = view_range(a), y = view_range(b);
    if (x.low >= y.high || y.low >= x.high)
        return false;
    if (a->layout->length > b->layout->length)
        return overlap(b, a, most_tried);
    if (x.low == y.low || (view_is_dense(a) && view_is_dense(b)))
        return true;
    if (interleave(a, x.low, b, y.low))
        return false;
    if (a->layout->length > most_tried)
        return true;
    for (int64_t element = 0; element < a->layout->length; element++)
        if (holds(b, y, address_of(a, x, element)))
            return true;
    return false;
}

bool view_overlap(const struct array *a, const struct array *b)
{
    return overlap(a, b, MOST_ELEMENTS_TRIED);
}

bool view_overlap_closely(const struct array *a, const struct array *b)
{
    return overlap(a, b, (int64_t)MOST_ELEMENTS_TRIED << 10);
}

bool view_is_dense(const struct array *array)
{
    struct range range = view_range(array);
    return range.high - range.low == array->layout->length * element_bytes(array);
}

bool view_same(const struct array *a, const struct array *b)
{
    return a->layout == b->layout && a->buffer + a->start == b->buffer + b->start;
}

/* The first and the last, and others spread between them out of step with any dimension. */
static uint64_t sample(const struct array *array, int64_t number)
{
    const double golden_ratio = 0.6180339887498949;
    int64_t length = array->layout->length;
    if (length <= SAMPLES || number == 0)
        return number;
    double turns = (double)number * golden_ratio;
    return number == 1 ? length - 1 : (int64_t)((turns - floor(turns)) * (double)(length - 1));
}

bool view_covers(const struct array *wholes, size_t count, const struct array *part)
{
    struct range range = view_range(part);
    int64_t elements = 0;
    for (size_t i = 0; i < count; i++)
        elements += MIN(wholes[i].layout->length, INT64_MAX - elements);
    if (elements < part->layout->length)
        return false;
    struct range first = view_range(wholes);
    if (view_same(wholes, part) ||
        (view_is_dense(wholes) && first.low <= range.low && first.high >= range.high))
        return true;
    for (int64_t number = 0; number < MIN(part->layout->length, SAMPLES); number++) {
        uint64_t address = address_of(part, range, sample(part, number));
        bool held = false;
        for (size_t i = 0; i < count && !held; i++)
            held = holds(&wholes[i], view_range(&wholes[i]), address);
        if (!held)
            return false;
    }
    return true;
}

bool view_other_buffers(const struct array *a, const struct array *b)
{
    return a->buffer_bytes && b->buffer_bytes &&
           (a->buffer != b->buffer || a->buffer_bytes != b->buffer_bytes);
}
