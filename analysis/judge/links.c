#include "analysis/judge/links.h"

#include "analysis/compare/structure.h"
#include "analysis/judge/exemptions.h"

/* The latest ops of a run that are remembered whatever they did, so that a copy is still known. */
enum { RECENT_OPS = 8192 };
enum { OPS_WORTH_A_THREAD = 1024 };

struct links {
    struct dataflow *flows[RUNS];
    bool has_begun;
};

struct job {
    struct dataflow *flow;
    const struct alignment *alignment;
    int run;
};

static const struct fingerprint *loaded_fingerprint(G_GNUC_UNUSED void *context,
                                                    const struct array *array,
                                                    G_GNUC_UNUSED struct fingerprint *storage)
{
    return array->fingerprint;
}

struct links *links_new(void)
{
    struct links links = {
        .flows = {dataflow_new(loaded_fingerprint, NULL), dataflow_new(loaded_fingerprint, NULL)}};
    return g_memdup2(&links, sizeof links);
}

void links_free(struct links *links)
{
    dataflow_free(links->flows[A]);
    dataflow_free(links->flows[B]);
    g_free(links);
}

static struct operand_ref ref_of(const struct source *source)
{
    return (struct operand_ref){source->owner, source->side, source->position};
}

static void follow(struct dataflow *flow, struct loaded_op *loaded, GArray *sources)
{
    const struct op *op = &loaded->op;
    g_array_set_size(sources, 0);
    for (unsigned position = 0; position < op->counts[INPUTS]; position++) {
        struct loaded_array *input = &loaded->arrays[position];
        input->first_link = sources->len;
        if (!input->is_ignored || semantics_reading(op, position) != IGNORES)
            dataflow_read(flow, op, position, sources);
        input->links = sources->len - input->first_link;
    }
    dataflow_write(flow, op);
    loaded->is_followed = true;
    loaded_op_reset_links(loaded, sources->len);
    for (guint i = 0; i < sources->len; i++) {
        const struct source *source = &g_array_index(sources, struct source, i);
        loaded->links[i] = (struct link){ref_of(source), source->relation};
    }
}

static bool carries_inputs(const struct job *job, const struct op *op, enum exemption *exemption)
{
    *exemption = step_is_pair(step_of(op)) ? EXEMPT_NOT : exemption_of(job->alignment, op);
    for (struct operand_ref result = {op, OUTPUTS, 0};
         *exemption && result.position < op->counts[OUTPUTS]; result.position++)
        if (loaded_array(result)->is_carried)
            return true;
    return !*exemption;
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

static void mark_carried(const struct job *job, const struct op *op)
{
    enum exemption exemption;
    if (!carries_inputs(job, op, &exemption))
        return;
    bool is_compared = step_is_pair(step_of(op)) || exemption == EXEMPT_COPY;
    for (guint i = 0; i < loaded(op)->link_count; i++) {
        const struct link *link = &loaded(op)->links[i];
        if (link->relation != RELATION_CHANGED &&
            (is_compared || stands_in_for(op, link->source.op)))
            loaded_array(link->source)->is_carried = true;
    }
}

static bool mark_survivor(const struct source *source, G_GNUC_UNUSED void *data)
{
    loaded_array(ref_of(source))->survives = true;
    return true;
}

static gpointer update_run(gpointer data)
{
    const struct job *job = data;
    const GPtrArray *pending = job->alignment->runs[job->run]->pending;
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    for (guint i = 0; i < pending->len; i++) {
        struct loaded_op *op = pending->pdata[i];
        if (!op->is_followed)
            follow(job->flow, op, sources);
        for (unsigned each = 0; each < op_array_count(&op->op); each++)
            op->arrays[each].is_carried = op->arrays[each].survives = false;
    }
    for (guint i = pending->len; i-- > 0;)
        mark_carried(job, pending->pdata[i]);
    if (pending->len)
        dataflow_filter_memory(job->flow, mark_survivor, NULL);
    return NULL;
}

static bool does_the_same(const struct step *step)
{
    const struct op *a = step->ops[A], *b = step->ops[B];
    if (!a || !b || memcmp(a->counts, b->counts, sizeof a->counts) != 0 || a->status != b->status)
        return false;
    for (unsigned i = 0; i < op_array_count(a); i++)
        if (!hash_equal(&loaded(a)->arrays[i].fingerprint.hash,
                        &loaded(b)->arrays[i].fingerprint.hash))
            return false;
    for (unsigned i = 0; i < a->counts[OUTPUTS]; i++)
        if (structure_other_part(&a->arrays[OUTPUTS][i], &b->arrays[OUTPUTS][i]))
            return false;
    return true;
}

void links_update(struct links *links, const struct alignment *alignment)
{
    for (guint i = 0; i < alignment->steps->len && !links->has_begun; i++)
        links->has_begun = !does_the_same(alignment_step(alignment, i)) && i < alignment->settled;
    if (!links->has_begun)
        return;
    struct job jobs[RUNS] = {{links->flows[A], alignment, A}, {links->flows[B], alignment, B}};
    GThread *other = alignment->steps->len > OPS_WORTH_A_THREAD
                         ? g_thread_new("oplog-flow", update_run, &jobs[B])
                         : NULL;
    update_run(&jobs[A]);
    if (other)
        g_thread_join(other);
    else
        update_run(&jobs[B]);
}

static bool keep_write(const struct source *source, G_GNUC_UNUSED void *data)
{
    const struct taint *taint = &loaded_array(ref_of(source))->taint;
    const struct loaded_op *op = loaded(source->owner);
    if (op->is_judged && !op->is_kept && !taint->differs && !taint->maker)
        return false;
    loaded_op_keep(source->owner);
    return true;
}

static bool is_still_there(const struct source *source, G_GNUC_UNUSED void *data)
{
    return !loaded(source->owner)->is_judged || loaded(source->owner)->is_kept;
}

void links_keep(struct links *links, const struct loaded_run *run, int which)
{
    if (!links->has_begun)
        return;
    for (guint i = run->judged->len - MIN(run->judged->len, RECENT_OPS); i < run->judged->len; i++)
        loaded_op_keep(run->judged->pdata[i]);
    for (guint i = 0; i < run->pending->len; i++) {
        const struct loaded_op *op = run->pending->pdata[i];
        for (guint each = 0; each < op->link_count; each++)
            loaded_op_keep(op->links[each].source.op);
    }
    dataflow_filter_memory(links->flows[which], keep_write, NULL);
    dataflow_filter_copies(links->flows[which], is_still_there, NULL);
}
