#include "analysis/flow.h"

#include "analysis/reads.h"

#include <string.h>

enum {
    MOST_ELEMENTS_TRIED = 1 << 16, /* larger arrays whose ranges overlap are taken to overlap */
    REACH = 10000,                 /* ops searched for a reader, or for a second writer */
};

/* The addresses of the lowest element and of the byte after the highest. */
struct range {
    uint64_t low, high;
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

static struct range range_of(const struct array *array)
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

bool flow_overlap(const struct array *a, const struct array *b)
{
    struct range x = range_of(a), y = range_of(b);
    if (x.low >= y.high || y.low >= x.high)
        return false;
    if (a->layout->length > b->layout->length)
        return flow_overlap(b, a);
    if (x.low == y.low || a->layout->length > MOST_ELEMENTS_TRIED)
        return true;
    for (int64_t element = 0; element < a->layout->length; element++) {
        uint64_t address = x.low, rest = element;
        for (int i = 0; i < a->layout->rank; rest /= a->layout->shape[i++])
            address += rest % a->layout->shape[i] * step_of(a, i);
        if (holds(b, y, address))
            return true;
    }
    return false;
}

static const struct array *touching(const struct op *op, enum side side, const struct array *array)
{
    for (unsigned i = 0; i < op->counts[side]; i++)
        if (flow_overlap(&op->arrays[side][i], array) &&
            (side == OUTPUTS || reads_input(op, i) != IGNORES))
            return &op->arrays[side][i];
    return NULL;
}

bool flow_touches(const struct op *op, enum side side, const struct array *array)
{
    return touching(op, side, array);
}

/* Memory is freed and handed out again, and Java writes to it without any op. */
static bool is_stale(const struct trace *trace, const struct array *written,
                     const struct array *read)
{
    if (written->buffer_bytes && read->buffer_bytes &&
        (written->buffer != read->buffer || written->buffer_bytes != read->buffer_bytes))
        return true;
    const struct fingerprint *before = trace_fingerprint(trace, written),
                             *now = trace_fingerprint(trace, read);
    return before && now && written->layout == read->layout &&
           range_of(written).low == range_of(read).low && !hash_equal(&before->hash, &now->hash);
}

GPtrArray *flow_writers(const struct trace *trace, const struct op *op, const struct array *input)
{
    GPtrArray *writers = g_ptr_array_new();
    struct range wanted = range_of(input);
    int64_t own = trace_index(trace, op), earliest = wanted.high ? 0 : own;
    for (int64_t index = own - 1; index >= earliest; index--) {
        struct op *other = trace->ops->pdata[index];
        const struct array *output =
            other->thread->process == op->thread->process ? touching(other, OUTPUTS, input) : NULL;
        if (!output)
            continue;
        if (writers->len == 0 && is_stale(trace, output, input))
            break;
        g_ptr_array_add(writers, other);
        struct range written = range_of(output);
        if (written.low <= wanted.low && written.high >= wanted.high &&
            output->layout->length >= input->layout->length)
            break;
        earliest = MAX(earliest, (int64_t)trace_index(trace, writers->pdata[0]) - REACH);
    }
    return writers;
}

bool flow_is_read(const struct trace *trace, const struct op *op, const struct array *output)
{
    guint own = trace_index(trace, op);
    for (guint index = own + 1; index < MIN(trace->unbroken, own + REACH); index++) {
        const struct op *other = trace->ops->pdata[index];
        if (other->thread->process != op->thread->process)
            continue;
        const struct array *input = touching(other, INPUTS, output);
        if (input || flow_touches(other, OUTPUTS, output))
            return input && !is_stale(trace, output, input);
    }
    return false;
}
