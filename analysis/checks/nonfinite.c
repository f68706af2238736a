/*
 * Where NaNs and Infs start. One in an input is old news if an op that was seen had the same
 * content, wrote that memory, or was given it before. Any other came from outside the log's ops.
 */
#include "analysis/checks/check.h"
#include "analysis/checks/origin.h"
#include "analysis/ops/dataflow.h"
#include "analysis/ops/finiteness.h"
#include "analysis/ops/semantics.h"

#define MADE "made"
#define RECEIVED "received"

enum { CONTENTS_A_SCAN = 1 << 14 };

struct nonfinite {
    struct check *check;
    GHashTable *contents; /* the ids, up to `scanned`, of those that hold a NaN or an Inf */
    int64_t scanned;
    GHashTable *explained; /* some of those */
    struct dataflow *flow; /* of the ops that have any */
    bool was_made;         /* by some op so far */
    bool has_nan;          /* made or received so far */
    bool has_gaps;         /* an op that could have made one is missing, or its arrays are */
};

struct nonfinite *nonfinite_new(struct check *check)
{
    const struct run *run = log_reader_run(check->reader);
    struct nonfinite nonfinite = {
        check, g_hash_table_new(NULL, NULL), .explained = g_hash_table_new(NULL, NULL),
        .flow = dataflow_for_reader(check->reader), .has_gaps = run_setting(run, "--pid")};
    for (guint i = 0; i < run->losses->len; i++)
        nonfinite.has_gaps |= loss_takes_data(&g_array_index(run->losses, struct loss, i));
    return g_memdup2(&nonfinite, sizeof nonfinite);
}

void nonfinite_free(struct nonfinite *nonfinite)
{
    g_hash_table_unref(nonfinite->contents);
    g_hash_table_unref(nonfinite->explained);
    dataflow_free(nonfinite->flow);
    g_free(nonfinite);
}

bool nonfinite_is_in(struct nonfinite *nonfinite, const struct array *array)
{
    if (!array->layout || array->layout->dtype->kind != DTYPE_FLOAT)
        return false;
    nonfinite->has_gaps |= !array->content;
    if (array->content > nonfinite->scanned) {
        int64_t last = array->content + MIN(CONTENTS_A_SCAN, INT64_MAX - array->content);
        scan_nonfinite_contents(nonfinite->check->reader, nonfinite->scanned + 1, last,
                                nonfinite->contents);
        nonfinite->scanned = last;
    }
    return g_hash_table_contains(nonfinite->contents, GSIZE_TO_POINTER(array->content));
}

static bool is_explained(const struct nonfinite *nonfinite, const struct array *array)
{
    return g_hash_table_contains(nonfinite->explained, GSIZE_TO_POINTER(array->content));
}

static void explain(struct nonfinite *nonfinite, const struct array *array)
{
    g_hash_table_add(nonfinite->explained, GSIZE_TO_POINTER(array->content));
}

static struct summary summary_in(const struct nonfinite *nonfinite, const struct array *array)
{
    struct content content = {0};
    log_reader_content(nonfinite->check->reader, array, &content);
    return content.summary;
}

static bool has_no_more(const struct nonfinite *nonfinite, const struct array *array,
                        const struct array *earlier)
{
    struct summary now = summary_in(nonfinite, array), before = summary_in(nonfinite, earlier);
    return now.nan <= before.nan && now.inf <= before.inf;
}

/* Java may have changed the values since, which matters only if it added a NaN or an Inf. */
static bool passes_on(const struct nonfinite *nonfinite, const struct source *source,
                      const struct array *input)
{
    g_autoptr(Op) op = log_reader_op(nonfinite->check->reader, source->op);
    if (!op || source->position >= op->counts[source->side])
        return false;
    const struct array *earlier = &op->arrays[source->side][source->position];
    if (!is_explained(nonfinite, earlier))
        return false;
    /* New values in an array that Java has handed in before are new data. */
    if (source->relation == RELATION_CHANGED)
        return source->side == OUTPUTS && has_no_more(nonfinite, input, earlier);
    return source->side == OUTPUTS || has_no_more(nonfinite, input, earlier);
}

static bool has_source(struct nonfinite *nonfinite, const struct op *op, unsigned position)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    dataflow_read(nonfinite->flow, op, position, sources);
    for (guint i = 0; i < sources->len; i++)
        if (passes_on(nonfinite, &g_array_index(sources, struct source, i),
                      &op->arrays[INPUTS][position]))
            return true;
    return false;
}

static enum sender sender_of(const struct nonfinite *nonfinite)
{
    if (nonfinite->has_gaps)
        return SENDER_JAVA_OR_UNSEEN_OP;
    return nonfinite->was_made ? SENDER_JAVA_OR_COPY : SENDER_JAVA;
}

static void check_input(struct nonfinite *nonfinite, const struct op *op, unsigned position,
                        bool *reported)
{
    const struct array *input = &op->arrays[INPUTS][position];
    if (is_explained(nonfinite, input))
        return;
    explain(nonfinite, input);
    /* Nothing in an array of NaNs alone can tell which earlier one it is a copy of. */
    struct summary summary = summary_in(nonfinite, input);
    bool is_copy = nonfinite->has_nan && summary.nan == input->layout->length;
    nonfinite->has_nan |= summary.nan;
    if (has_source(nonfinite, op, position) || is_copy)
        return;
    if (!*reported && !check_is_repeat(nonfinite->check, op, RECEIVED)) {
        struct warning warning = {.kind = WARNING_NONFINITE, .trouble = TROUBLE_RECEIVED};
        warning.origin =
            origin_received(nonfinite->check->reader, op, position, sender_of(nonfinite));
        check_report(nonfinite->check, op, RECEIVED, warning);
    }
    *reported = true;
}

static enum finiteness finiteness_of(const struct array *array, void *nonfinite)
{
    if (!nonfinite_is_in(nonfinite, array))
        return ALL_FINITE;
    return summary_in(nonfinite, array).nan ? HAS_NAN : HAS_INF;
}

static bool is_known(const struct array *array, void *nonfinite)
{
    return is_explained(nonfinite, array);
}

static void check_outputs(struct nonfinite *nonfinite, const struct op *op)
{
    enum finiteness heritage =
        finiteness_read(op, &(struct finiteness_source){finiteness_of, is_known, nonfinite});
    struct check *check = nonfinite->check;
    for (unsigned i = 0; i < op->counts[OUTPUTS]; i++) {
        const struct array *output = &op->arrays[OUTPUTS][i];
        if (!nonfinite_is_in(nonfinite, output))
            continue;
        bool is_new = finiteness_is_new(finiteness_of(output, nonfinite), heritage);
        if (is_new && !check_is_repeat(check, op, MADE)) {
            struct warning warning = {.kind = WARNING_NONFINITE, .trouble = TROUBLE_MADE};
            if (!origin_made(check->reader, op, i, &warning.origin))
                continue;
            check_report(check, op, MADE, warning);
            nonfinite->was_made = true;
        }
        nonfinite->has_nan |= finiteness_of(output, nonfinite) == HAS_NAN;
        heritage = is_new ? HAS_NAN : heritage;
        explain(nonfinite, output);
    }
}

void check_nonfinite(struct nonfinite *nonfinite, const struct op *op)
{
    bool reported = false;
    for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
        enum reading reading = semantics_reading(op, i);
        if (reading == IGNORES || !nonfinite_is_in(nonfinite, &op->arrays[INPUTS][i]))
            continue;
        if (reading == READS)
            check_input(nonfinite, op, i, &reported);
    }
    if (op->status == OP_OK && semantics_writes(op))
        check_outputs(nonfinite, op);
    dataflow_write(nonfinite->flow, op);
}

void nonfinite_pass_over(struct nonfinite *nonfinite, const struct array *array)
{
    if (array->content)
        dataflow_forget(nonfinite->flow, array);
}
