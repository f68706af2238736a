/*
 * Where NaNs and Infs start. One in an input is old news if an op that was seen had the same
 * content, wrote that memory, or was given it before. Any other came from outside the log's ops.
 */
#include "analysis/lineage.h"
#include "analysis/reads.h"
#include "analysis/view.h"
#include "analysis/warnings/check.h"
#include "analysis/warnings/origin.h"

#define MADE "made"
#define RECEIVED "received"

enum {
    CONTENTS_A_SCAN = 1 << 14,
    RECENT_ARRAYS = 64,
    MOST_WRITERS = 4096, /* of one input, as when it holds every layer's gradients */
};

struct nonfinite {
    struct check *check;
    GHashTable *contents; /* the ids, up to `scanned`, of those that hold a NaN or an Inf */
    int64_t scanned;
    GHashTable *explained;                /* some of those */
    struct array received[RECENT_ARRAYS]; /* the latest that came from outside */
    unsigned receipts;
    bool has_gaps; /* an op that could have made one is missing, or its arrays are */
};

struct nonfinite *nonfinite_new(struct check *check)
{
    const struct run *run = log_reader_run(check->reader);
    struct nonfinite nonfinite = {check, g_hash_table_new(NULL, NULL),
                                  .explained = g_hash_table_new(NULL, NULL),
                                  .has_gaps = run->losses->len || run_setting(run, "--pid")};
    return g_memdup2(&nonfinite, sizeof nonfinite);
}

void nonfinite_free(struct nonfinite *nonfinite)
{
    g_hash_table_unref(nonfinite->contents);
    g_hash_table_unref(nonfinite->explained);
    g_free(nonfinite);
}

bool nonfinite_is_in(struct nonfinite *nonfinite, const struct array *array)
{
    if (!array->layout || array->layout->dtype->kind != DTYPE_FLOAT)
        return false;
    nonfinite->has_gaps |= !array->content;
    if (array->content > nonfinite->scanned) {
        int64_t last = array->content + MIN(CONTENTS_A_SCAN, INT64_MAX - array->content);
        survey_nonfinite_contents(nonfinite->check->reader, nonfinite->scanned + 1, last,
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

/* As another view of an array that was reported. The same view with new values is new data. */
static bool was_received(const struct nonfinite *nonfinite, const struct array *input)
{
    for (unsigned i = 0; i < MIN(nonfinite->receipts, RECENT_ARRAYS); i++) {
        const struct array *earlier = &nonfinite->received[i];
        if (view_overlap(earlier, input) && !view_other_buffers(earlier, input) &&
            !view_same(earlier, input) && view_covers(earlier, 1, input))
            return true;
    }
    return false;
}

static bool was_written(struct nonfinite *nonfinite, const struct op *op, const struct array *input)
{
    struct log_reader *reader = nonfinite->check->reader;
    g_auto(Lineage) lineage =
        lineage_trace(reader, op, &(struct reach){UPSTREAM, 1, MOST_WRITERS, input});
    for (guint i = 0; i < lineage.links->len; i++) {
        const struct link *link = &g_array_index(lineage.links, struct link, i);
        g_autoptr(Op) writer = log_reader_op(reader, link->far);
        if (writer && is_explained(nonfinite, &writer->arrays[OUTPUTS][link->output]))
            return true;
    }
    return false;
}

static void check_input(struct nonfinite *nonfinite, const struct op *op, unsigned position,
                        bool *reported)
{
    const struct array *input = &op->arrays[INPUTS][position];
    if (is_explained(nonfinite, input))
        return;
    explain(nonfinite, input);
    if (was_received(nonfinite, input))
        return;
    /* Looking for a writer where there is none takes long, and a repeat is likely to have none. */
    bool is_repeat = !*reported && check_is_repeat(nonfinite->check, op, RECEIVED);
    if (!is_repeat && was_written(nonfinite, op, input))
        return;
    nonfinite->received[nonfinite->receipts++ % RECENT_ARRAYS] = *input;
    if (!is_repeat && !*reported)
        check_report(nonfinite->check, WARNING_NONFINITE, op, RECEIVED,
                     origin_received(nonfinite->check->reader, op, position, nonfinite->has_gaps));
    *reported = true;
}

static void check_outputs(struct nonfinite *nonfinite, const struct op *op, bool inherits)
{
    struct check *check = nonfinite->check;
    for (unsigned i = 0; i < op->counts[OUTPUTS]; i++) {
        const struct array *output = &op->arrays[OUTPUTS][i];
        if (!nonfinite_is_in(nonfinite, output))
            continue;
        if (!inherits && !check_is_repeat(check, op, MADE)) {
            GString *message = origin_made(check->reader, op, i);
            if (!message)
                continue;
            check_report(check, WARNING_NONFINITE, op, MADE, message);
        }
        inherits = true;
        explain(nonfinite, output);
    }
}

void check_nonfinite(struct nonfinite *nonfinite, const struct op *op)
{
    bool inherits = false, reported = false;
    for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
        enum reading reading = reads_input(op, i);
        if (reading == IGNORES || !nonfinite_is_in(nonfinite, &op->arrays[INPUTS][i]))
            continue;
        if (reading == READS)
            check_input(nonfinite, op, i, &reported);
        /* What BLAS may not have read can be to blame only if it is known to be more than litter.
         */
        inherits |= reading == READS || is_explained(nonfinite, &op->arrays[INPUTS][i]);
    }
    if (op->status == OP_OK && writes_outputs(op))
        check_outputs(nonfinite, op, inherits);
}
