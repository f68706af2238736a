#include "analysis/compare/comparison.h"

#include "analysis/compare/environment.h"
#include "analysis/compare/times.h"
#include "base/text.h"

#include <inttypes.h>

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICTS] = {"identical", "noise", "drift", "different",
                                                "incomplete"};
    return names[verdict];
}

static void list_gaps_of_run(const struct trace *trace, GPtrArray *gaps)
{
    const struct run *run = log_reader_run(trace->reader);
    const char *path = trace->name;
    if (trace->ops->len == 0)
        g_ptr_array_add(gaps, g_strdup_printf("%s holds no ops", path));
    if (run_cut_short(run))
        g_ptr_array_add(gaps, g_strdup_printf("%s: %s", path, run_cut_short(run)));
    if (trace->unbroken < trace->ops->len)
        g_ptr_array_add(gaps, g_strdup_printf("%s lacks op %u, and is compared up to there", path,
                                              trace->unbroken));
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        g_autofree char *text = loss_text(loss);
        if (loss_takes_data(loss))
            g_ptr_array_add(
                gaps, g_strdup_printf("%s: %s%s", path, trace->is_folder ? "" : "lost: ", text));
    }
}

/* Runs that agree up to a crash or a hang say nothing of what would have followed. */
static void list_incidents_of_run(const struct trace *trace, GPtrArray *gaps)
{
    for (guint i = 0; i < trace->ops->len; i++) {
        const struct op *op = trace->ops->pdata[i];
        if (op->status == OP_CRASHED)
            g_ptr_array_add(gaps, g_strdup_printf("%s: the JVM crashed in op %" PRId64 ", %s",
                                                  trace->name, op->id, op->name));
        else if (op->status == OP_UNFINISHED && log_reader_snapshots(trace->reader, op->id))
            g_ptr_array_add(gaps, g_strdup_printf("%s: op %" PRId64 ", %s, did not return",
                                                  trace->name, op->id, op->name));
    }
    const GPtrArray *strays = log_reader_snapshots(trace->reader, NO_OP);
    if (strays)
        g_ptr_array_add(gaps, g_strdup_printf("%s: the JVM crashed %s", trace->name,
                                              ((struct snapshot *)strays->pdata[0])->is_worker
                                                  ? "on a worker thread"
                                                  : "outside any op"));
}

/* Ops with no partner are judged by a later op's input. Their own rows should show that error. */
static void mark_cause(struct alignment *alignment, const struct finding *cause)
{
    for (int run = A; run < RUNS && distance_differs(&cause->distance); run++) {
        struct step *step =
            cause->ops[run] ? alignment_step_of(alignment, run, cause->ops[run]) : NULL;
        if (step && step->stretch)
            step->error = (float)distance_relative(&cause->distance);
    }
}

static void judge_steps(struct comparison *comparison)
{
    struct alignment *alignment = comparison->alignment;
    struct judge judge = {comparison->traces, alignment, comparison->tolerance,
                          distances_new(comparison->traces)};
    for (guint i = 0; i < alignment->steps->len;) {
        struct step *step = &g_array_index(alignment->steps, struct step, i);
        bool failed = judge.failure.kind, had_cause = judge.cause.kind;
        if (step->stretch) {
            const struct stretch *stretch =
                &g_array_index(alignment->stretches, struct stretch, step->stretch - 1);
            judge_stretch(&judge, stretch);
            i += stretch->count;
        } else {
            judge_pair(&judge, step);
            comparison->pairs++;
            i++;
        }
        /* A failure is what the user saw; whatever differed before it only led there. */
        if (judge.failure.kind && !failed) {
            if (had_cause)
                comparison->lead = judge.cause;
            judge.cause = judge.failure;
        }
    }
    distances_free(judge.distances);

    comparison->cause = judge.cause;
    mark_cause(alignment, &judge.cause);
    comparison->first_bits = judge.bits;
    comparison->first_structure = judge.structure;
    comparison->jump = judge.jump;
    comparison->worst_error = judge.worst_error;
    comparison->estimated = judge.estimated;
    if (judge.unchecked) {
        g_autofree char *ops = text_count(judge.unchecked, "op");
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
    return comparison->first_bits.kind || comparison->restructurings->len ? VERDICT_NOISE
                                                                          : VERDICT_IDENTICAL;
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
        .gaps = g_ptr_array_new_with_free_func(g_free),
        .times = times_by_op(traces),
        .changes = changes_between(traces),
        .alignment = alignment_new(traces),
    };
    for (int run = A; run < RUNS; run++) {
        list_gaps_of_run(traces[run], comparison->gaps);
        list_incidents_of_run(traces[run], comparison->gaps);
    }
    comparison->restructurings = alignment_restructurings(comparison->alignment);
    comparison->line_times = times_by_line(traces, comparison->alignment);
    if (traces[A]->is_folder) {
        g_array_set_size(comparison->times, 0);
        g_array_set_size(comparison->line_times, 0);
    }
    judge_steps(comparison);
    comparison->verdict = decide(comparison);
    return log_reader_check(traces[A]->reader, error) && log_reader_check(traces[B]->reader, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

void comparison_free(struct comparison *comparison)
{
    g_ptr_array_unref(comparison->gaps);
    g_array_unref(comparison->times);
    g_array_unref(comparison->line_times);
    g_array_unref(comparison->restructurings);
    alignment_free(comparison->alignment);
    g_array_unref(comparison->changes);
    trace_free(comparison->traces[A]);
    trace_free(comparison->traces[B]);
    g_free(comparison);
}
