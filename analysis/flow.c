#include "analysis/flow.h"

#include "analysis/ops/semantics.h"

#include <string.h>

enum { REACH = 10000 }; /* ops searched for a reader, or for a second writer */

static const struct array *touching(const struct op *op, enum side side, const struct array *array)
{
    for (unsigned i = 0; i < op->counts[side]; i++)
        if (view_overlap(&op->arrays[side][i], array) &&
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
    if (view_other_buffers(written, read))
        return true;
    const struct fingerprint *before = trace_fingerprint(trace, written),
                             *now = trace_fingerprint(trace, read);
    return before && now && written->layout == read->layout &&
           view_range(written).low == view_range(read).low &&
           !hash_equal(&before->hash, &now->hash);
}

GPtrArray *flow_writers(const struct trace *trace, const struct op *op, const struct array *input)
{
    GPtrArray *writers = g_ptr_array_new();
    struct range wanted = view_range(input);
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
        struct range written = view_range(output);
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
