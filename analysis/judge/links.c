#include "analysis/judge/links.h"

#include "analysis/judge/exemptions.h"
#include "analysis/ops/semantics.h"

enum { CARRIED = 1, SURVIVES = 2 };

struct links {
    const struct trace *trace;
    guint *first_number; /* by an op's index, and one more */
    guint *first_source; /* by number, and one more */
    GArray *sources;
    guint8 *marks; /* by number */
};

static const struct fingerprint *loaded_fingerprint(void *trace, const struct array *array,
                                                    G_GNUC_UNUSED struct fingerprint *storage)
{
    return trace_fingerprint(trace, array);
}

static void follow(struct links *links)
{
    const struct trace *trace = links->trace;
    g_autoptr(Dataflow) flow = dataflow_new(loaded_fingerprint, (void *)trace);
    guint number = 0;
    for (guint i = 0; i < trace->unbroken; i++) {
        const struct op *op = trace->ops->pdata[i];
        for (unsigned position = 0; position < op->counts[INPUTS] + op->counts[OUTPUTS];
             position++) {
            if (position < op->counts[INPUTS] && semantics_reading(op, position) != IGNORES)
                dataflow_read(flow, op, position, links->sources);
            links->first_source[++number] = links->sources->len;
        }
        dataflow_write(flow, op);
    }
    g_autoptr(GArray) survivors = g_array_new(FALSE, FALSE, sizeof(struct source));
    dataflow_survivors(flow, survivors);
    for (guint i = 0; i < survivors->len; i++) {
        struct slot slot = links_slot(links, &g_array_index(survivors, struct source, i));
        links->marks[links_number(links, slot)] |= SURVIVES;
    }
}

static bool carries_inputs(const struct links *links, const struct alignment *alignment, int run,
                           const struct op *op)
{
    const struct step *step = alignment_step_of(alignment, run, op);
    if (!step || step_is_pair(step) || !exemption_of(alignment, run, op))
        return true;
    for (struct slot result = {op, OUTPUTS, 0}; result.position < op->counts[OUTPUTS];
         result.position++)
        if (links_is_carried(links, result))
            return true;
    return false;
}

/*
 * An op with no partner stands in for its input only if Java had no cause to read that: it is no
 * result that a library has handed back, nor one of which the op keeps only an index or a flag.
 */
static bool stands_in_for(const struct op *reader, const struct op *writer)
{
    const struct stack *own = reader->stack, *other = writer->stack;
    if (stack_is_in_library(other))
        return own && stack_same_call(own, other);
    const struct layout *result = reader->counts[OUTPUTS] ? reader->arrays[OUTPUTS]->layout : NULL;
    const struct layout *given = writer->counts[OUTPUTS] ? writer->arrays[OUTPUTS]->layout : NULL;
    return !result || !given || result->dtype->epsilon || !given->dtype->epsilon;
}

static void mark_carried(struct links *links, const struct alignment *alignment, int run)
{
    for (guint i = links->trace->unbroken; i-- > 0;) {
        const struct op *op = links->trace->ops->pdata[i];
        if (!carries_inputs(links, alignment, run, op))
            continue;
        const struct step *step = alignment_step_of(alignment, run, op);
        bool is_compared =
            !step || step_is_pair(step) || exemption_of(alignment, run, op) == EXEMPT_COPY;
        for (guint at = links->first_source[links->first_number[i]];
             at < links->first_source[links->first_number[i + 1]]; at++) {
            const struct source *source = &g_array_index(links->sources, struct source, at);
            struct slot slot = links_slot(links, source);
            if (source->relation != RELATION_CHANGED && (is_compared || stands_in_for(op, slot.op)))
                links->marks[links_number(links, slot)] |= CARRIED;
        }
    }
}

struct links *links_new(const struct alignment *alignment, int run)
{
    struct links *links = g_new(struct links, 1);
    const struct trace *trace = links->trace = alignment->traces[run];
    links->first_number = g_new0(guint, trace->unbroken + 1);
    for (guint i = 0; i < trace->unbroken; i++) {
        const struct op *op = trace->ops->pdata[i];
        links->first_number[i + 1] =
            links->first_number[i] + op->counts[INPUTS] + op->counts[OUTPUTS];
    }
    links->first_source = g_new0(guint, links_count(links) + 1);
    links->sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    links->marks = g_new0(guint8, links_count(links) + 1);
    follow(links);
    mark_carried(links, alignment, run);
    return links;
}

void links_free(struct links *links)
{
    g_free(links->first_number);
    g_free(links->first_source);
    g_array_unref(links->sources);
    g_free(links->marks);
    g_free(links);
}

guint links_count(const struct links *links)
{
    return links->first_number[links->trace->unbroken];
}

guint links_number(const struct links *links, struct slot slot)
{
    return links->first_number[trace_index(links->trace, slot.op->id)] + slot.position +
           (slot.side == OUTPUTS ? slot.op->counts[INPUTS] : 0);
}

const struct source *links_sources(const struct links *links, struct slot input, guint *count)
{
    const guint *first = &links->first_source[links_number(links, input)];
    *count = first[1] - first[0];
    return *count ? &g_array_index(links->sources, struct source, first[0]) : NULL;
}

struct slot links_slot(const struct links *links, const struct source *source)
{
    return (struct slot){links->trace->ops->pdata[trace_index(links->trace, source->op)],
                         source->side, source->position};
}

bool links_is_carried(const struct links *links, struct slot result)
{
    return links->marks[links_number(links, result)] & CARRIED;
}

bool links_survives(const struct links *links, struct slot result)
{
    return links->marks[links_number(links, result)] & SURVIVES;
}
