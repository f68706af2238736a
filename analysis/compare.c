#include "analysis/compare.h"

#include "analysis/align.h"
#include "analysis/changes.h"
#include "analysis/times.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICTS] = {"identical", "noise", "drift", "different",
                                                "incomplete"};
    return names[verdict];
}

static void list_gaps_of_run(const struct trace *trace, GPtrArray *gaps)
{
    const struct run *run = log_reader_run(trace->reader);
    const char *path = log_reader_path(trace->reader);
    if (trace->ops->len == 0)
        g_ptr_array_add(gaps, g_strdup_printf("%s holds no ops", path));
    if (run_cut_short(run))
        g_ptr_array_add(gaps, g_strdup_printf("%s: %s", path, run_cut_short(run)));
    if (trace->first_gap != INT64_MAX)
        g_ptr_array_add(gaps,
                        g_strdup_printf("%s lacks op %" PRId64 ", and is compared up to there",
                                        path, trace->first_gap));
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        g_autofree char *text = loss_text(loss);
        if (!g_str_equal(loss->kind, LOSS_STACKS))
            g_ptr_array_add(gaps, g_strdup_printf("%s: lost: %s", path, text));
    }
}

static void keep_first(struct finding *kept, const struct finding *finding)
{
    if (!kept->kind)
        *kept = *finding;
}

static void judge_pairs(struct comparison *comparison, const GArray *pairs)
{
    struct judge *judge = judge_new(comparison->traces, &comparison->tolerance);
    int64_t unchecked = 0;
    for (guint i = 0; i < pairs->len && comparison->cause.kind != FINDING_FAILURE; i++) {
        const struct op *const *ops = g_array_index(pairs, struct pair, i).ops;
        struct finding structure = judge_structure(ops);
        if (structure.kind) {
            keep_first(&comparison->first_structure, &structure);
            /* A failure is what the user saw; whatever differed before it only led there. */
            if (!comparison->cause.kind || structure.kind == FINDING_FAILURE)
                comparison->cause = structure;
        } else if (!comparison->cause.kind) {
            struct judgement judgement = judge_values(judge, ops);
            keep_first(&comparison->first_bits, &judgement.bits);
            keep_first(&comparison->jump, &judgement.jump);
            keep_first(&comparison->cause, &judgement.cause);
            comparison->worst_error = fmax(comparison->worst_error, judgement.error);
            comparison->estimated |= judgement.estimated;
            unchecked += judgement.unchecked;
        }
    }
    judge_free(judge);
    if (unchecked) {
        g_autofree char *ops = text_count(unchecked, "op");
        g_ptr_array_add(comparison->gaps,
                        g_strdup_printf("the values of %s could not all be compared; record both "
                                        "runs to their end, with --values full",
                                        ops));
    }
}

static enum verdict decide(const struct comparison *comparison)
{
    if (comparison->cause.kind)
        return VERDICT_DIFFERENT;
    if (comparison->jump.kind)
        return VERDICT_DRIFT;
    if (comparison->gaps->len)
        return VERDICT_INCOMPLETE;
    return comparison->first_bits.kind ? VERDICT_NOISE : VERDICT_IDENTICAL;
}

struct comparison *comparison_new(struct trace *const traces[RUNS],
                                  const struct tolerance *tolerance, GError **error)
{
    g_autoptr(Comparison) comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .traces = {traces[A], traces[B]},
        .tolerance = *tolerance,
        .gaps = g_ptr_array_new_with_free_func(g_free),
        .times = times_by_op(traces),
        .changes = changes_between(traces),
    };
    for (int run = A; run < RUNS; run++)
        list_gaps_of_run(traces[run], comparison->gaps);
    g_autoptr(GArray) pairs = align(traces);
    comparison->pairs = pairs->len;
    judge_pairs(comparison, pairs);
    comparison->verdict = decide(comparison);
    return log_reader_check(traces[A]->reader, error) && log_reader_check(traces[B]->reader, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

void comparison_free(struct comparison *comparison)
{
    g_ptr_array_unref(comparison->gaps);
    g_array_unref(comparison->times);
    g_array_unref(comparison->changes);
    g_free(comparison);
}
