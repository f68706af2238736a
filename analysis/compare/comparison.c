#include "analysis/compare/comparison.h"

#include "analysis/compare/environment.h"
#include "analysis/compare/times.h"
#include "analysis/ops/semantics.h"

/* A run ends in NaN if one of its last results of floats has one. */
enum { LAST_RESULTS = 4 };

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICTS] = {"identical", "noise",     "accepted",
                                                "drift",     "different", "incomplete"};
    return names[verdict];
}

static void add_gap(GArray *gaps, struct data_gap gap)
{
    g_array_append_val(gaps, gap);
}

static void list_gaps_of_run(const struct trace *trace, GArray *gaps)
{
    const struct run *run = log_reader_run(trace->reader);
    if (trace->ops->len == 0)
        add_gap(gaps, (struct data_gap){GAP_NO_OPS, .trace = trace});
    if (run_cut_short(run))
        add_gap(gaps, (struct data_gap){GAP_CUT_SHORT, .trace = trace});
    if (trace->unbroken < trace->ops->len)
        add_gap(gaps, (struct data_gap){GAP_MISSING_OP, .trace = trace});
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        if (loss_takes_data(loss))
            add_gap(gaps, (struct data_gap){GAP_LOSS, trace, .loss = loss});
    }
}

/* Runs that agree up to a crash or a hang say nothing of what would have followed. */
static void list_incidents_of_run(const struct trace *trace, GArray *gaps)
{
    for (guint i = 0; i < trace->ops->len; i++) {
        const struct op *op = trace->ops->pdata[i];
        if (op->status == OP_CRASHED)
            add_gap(gaps, (struct data_gap){GAP_CRASH, trace, .op = op});
        else if (op->status == OP_UNFINISHED && log_reader_snapshots(trace->reader, op->id))
            add_gap(gaps, (struct data_gap){GAP_HANG, trace, .op = op});
    }
    const GPtrArray *strays = log_reader_snapshots(trace->reader, NO_OP);
    if (strays)
        add_gap(gaps, (struct data_gap){GAP_STRAY_CRASH, trace, .crash = strays->pdata[0]});
}

static void list_gaps_of_judgement(const struct judgement *judgement, GArray *gaps)
{
    if (judgement->lacking)
        add_gap(gaps, (struct data_gap){GAP_NO_VALUES, .ops = judgement->lacking});
    if (judgement->unshown)
        add_gap(gaps, (struct data_gap){GAP_ONLY_SUMMARIES, .ops = judgement->unshown});
}

static bool ends_in_nan(const struct trace *trace)
{
    for (guint i = trace->ops->len, seen = 0; i-- > 0 && seen < LAST_RESULTS;) {
        const struct op *op = trace->ops->pdata[i];
        for (unsigned position = 0; position < op->counts[OUTPUTS] && semantics_writes(op);
             position++) {
            const struct array *output = &op->arrays[OUTPUTS][position];
            const struct fingerprint *known = trace_fingerprint(trace, output);
            if (known && known->has_nan)
                return true;
            seen += output->layout && output->layout->dtype->kind == DTYPE_FLOAT;
        }
    }
    return false;
}

static void choose_cause(struct comparison *comparison)
{
    const GPtrArray *causes = comparison->judgement.causes;
    const struct cause *first = NULL;
    comparison->cause = comparison->lead = (struct finding){0};
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = causes->pdata[i];
        if (!first && !cause->is_accepted)
            comparison->cause = (first = cause)->finding;
        else if (first && first->ancestors & cause->bit)
            finding_keep_first(&comparison->lead, &cause->finding, cause->finding.kind);
    }
    comparison->first_cause = first;
}

static enum verdict decide(const struct comparison *comparison)
{
    const struct judgement *judgement = &comparison->judgement;
    if (comparison->first_cause)
        return VERDICT_DIFFERENT;
    if (judgement->jump.kind)
        return VERDICT_DRIFT;
    if (comparison->gaps->len)
        return VERDICT_INCOMPLETE;
    if (comparison->accepted)
        return VERDICT_ACCEPTED;
    return judgement->first_bits.kind || comparison->restructurings->len ? VERDICT_NOISE
                                                                         : VERDICT_IDENTICAL;
}

void comparison_accept(struct comparison *comparison, struct accept_file *file)
{
    comparison->accept_file = file;
    for (guint i = 0; file && i < comparison->judgement.causes->len; i++) {
        struct cause *cause = comparison->judgement.causes->pdata[i];
        comparison->accepted += cause->is_accepted = accept_file_accepts(file, cause);
    }
    choose_cause(comparison);
    comparison->verdict = decide(comparison);
}

struct comparison *comparison_new(char *const paths[RUNS], const struct tolerance *tolerance,
                                  GError **error)
{
    return comparison_new_watched(paths, tolerance, NULL, error);
}

struct comparison *comparison_new_watched(char *const paths[RUNS],
                                          const struct tolerance *tolerance,
                                          bool (*goes_on)(void *), GError **error)
{
    struct trace *traces[RUNS] = {0};
    if (!traces_load(traces, paths, goes_on, error)) {
        trace_free(traces[A]);
        trace_free(traces[B]);
        return NULL;
    }
    g_autoptr(Comparison) comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .traces = {traces[A], traces[B]},
        .tolerance = *tolerance,
        .gaps = g_array_new(FALSE, FALSE, sizeof(struct data_gap)),
        .times = times_by_op(traces),
        .changes = changes_between(traces),
        .alignment = alignment_new(traces),
        .passes = {passes_new(traces[A]), passes_new(traces[B])},
    };
    for (int run = A; run < RUNS; run++) {
        list_gaps_of_run(traces[run], comparison->gaps);
        list_incidents_of_run(traces[run], comparison->gaps);
        comparison->ends_in_nan[run] = ends_in_nan(traces[run]);
    }
    comparison->restructurings = alignment_restructurings(comparison->alignment);
    comparison->line_times = times_by_line(traces, comparison->alignment);
    if (traces[A]->is_imported) {
        g_array_set_size(comparison->times, 0);
        g_array_set_size(comparison->line_times, 0);
    }
    comparison->judgement = judge_runs(comparison->traces, comparison->alignment, tolerance);
    list_gaps_of_judgement(&comparison->judgement, comparison->gaps);
    comparison_accept(comparison, NULL);
    return log_reader_check(traces[A]->reader, error) && log_reader_check(traces[B]->reader, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

void comparison_free(struct comparison *comparison)
{
    g_ptr_array_unref(comparison->judgement.causes);
    g_clear_pointer(&comparison->accept_file, accept_file_free);
    g_array_unref(comparison->gaps);
    g_array_unref(comparison->times);
    g_array_unref(comparison->line_times);
    g_array_unref(comparison->restructurings);
    alignment_free(comparison->alignment);
    g_array_unref(comparison->changes);
    for (int run = A; run < RUNS; run++) {
        passes_free(comparison->passes[run]);
        trace_free(comparison->traces[run]);
    }
    g_free(comparison);
}
