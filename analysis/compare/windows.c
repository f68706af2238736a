#include "analysis/compare/windows.h"

#include "analysis/compare/parts.h"

enum { WINDOW_OPS = 16384 };
/* A window of this many times its size gives up on the ops of a lone thread that find no partner.
 */
enum { MOST_GROWTH = 8 };
/* A window doubles if less than this share of it is settled. */
enum { LEAST_SHARE = 8 };
/* As in a shell, a status above it tells of a signal. */
enum { SIGNAL_STATUS = 128 };

struct pass {
    struct comparison *comparison;
    const struct comparison_options *options;
    struct alignment *alignment;
    struct judge *judge;
    guint first_window, window;
    guint kept;    /* by the last sweep */
    int64_t shown; /* ops, when progress last was */
};

static guint count_judged(struct loaded_run *const runs[RUNS])
{
    return runs[A]->judged->len + runs[B]->judged->len;
}

static void let_go(struct pass *pass)
{
    struct loaded_run *const *runs = pass->comparison->runs;
    loaded_run_retire(runs[A]);
    loaded_run_retire(runs[B]);
    if (count_judged(runs) < pass->kept + pass->kept / 2 + 2 * pass->first_window)
        return;
    judge_keep_ops(pass->judge);
    loaded_run_sweep(runs[A]);
    loaded_run_sweep(runs[B]);
    pass->kept = count_judged(runs);
}

static void show_progress(struct pass *pass)
{
    struct loaded_run *const *runs = pass->comparison->runs;
    double all = (double)runs[A]->last_id + (double)runs[B]->last_id + 3;
    int64_t done = runs[A]->ops + runs[B]->ops;
    if (!pass->options->shows_progress || done < pass->shown + 4LL * WINDOW_OPS)
        return;
    pass->options->shows_progress((double)done / all);
    pass->shown = done;
}

static int exit_status_of(const struct pass *pass, int run)
{
    return log_reader_run(pass->comparison->runs[run]->reader)->exit_status;
}

/* A suite's status says only that some test failed, and chosen ops may end long before a run. */
static bool dies_in(const struct pass *pass, const struct part *part, bool is_suite, int run)
{
    int own = exit_status_of(pass, run), other = exit_status_of(pass, !run);
    if (pass->options->only[A].filter || pass->options->only[B].filter)
        return false;
    if (!is_suite)
        return own > 0 && other != NO_EXIT_STATUS && own != other;
    const GArray *ranges = part->ranges[run];
    return own > SIGNAL_STATUS &&
           (!part->test || g_array_index(ranges, struct id_range, ranges->len - 1).last ==
                               pass->comparison->runs[run]->last_id);
}

/* For a test that a run lacks: it may have been due after the end of that run's log. */
static enum verdict verdict_without(const struct pass *pass, int run)
{
    return exit_status_of(pass, run) > SIGNAL_STATUS ||
                   loaded_run_may_lack_its_end(pass->comparison->runs[run])
               ? VERDICT_INCOMPLETE
           : run == A ? VERDICT_ADDED
                      : VERDICT_REMOVED;
}

static struct part_judgement compare_part(struct pass *pass, const struct part *part, bool is_suite)
{
    struct loaded_run *const *runs = pass->comparison->runs;
    judge_begin_part(pass->judge,
                     (bool[]){dies_in(pass, part, is_suite, A), dies_in(pass, part, is_suite, B)});
    loaded_run_next_part(runs[A]);
    loaded_run_next_part(runs[B]);
    do {
        loaded_run_fill(runs[A], pass->window);
        loaded_run_fill(runs[B], pass->window);
        alignment_update(pass->alignment, pass->window >= MOST_GROWTH * pass->first_window);
        judge_steps(pass->judge);
        overview_add(pass->comparison->overview, pass->alignment);
        if (pass->alignment->settled < MAX(1, pass->window / LEAST_SHARE) &&
            !(runs[A]->part_has_ended && runs[B]->part_has_ended))
            pass->window *= 2;
        let_go(pass);
        show_progress(pass);
    } while (!runs[A]->part_has_ended || !runs[B]->part_has_ended || runs[A]->pending->len ||
             runs[B]->pending->len);
    return judge_end_part(pass->judge);
}

static int64_t first_id_in(const struct part *part, int run)
{
    return g_array_index(part->ranges[run], struct id_range, 0).first;
}

static void compare_parts(struct pass *pass, const GArray *parts)
{
    const struct part *before = NULL;
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        struct test_result test = {.name = part->test,
                                   .repetition = part->repetition,
                                   .verdict = verdict_without(pass, part->ranges[A]->len ? B : A)};
        if (part_is_compared(part))
            test.judgement = compare_part(pass, part, parts->len > 1);
        if (!part->test) {
            g_ptr_array_unref(test.judgement.causes);
            continue;
        }
        g_array_append_val(pass->comparison->tests, test);
        if (part_is_compared(part)) {
            pass->comparison->has_reordered_tests |=
                before && first_id_in(part, B) < first_id_in(before, B);
            before = part;
        }
    }
}

void windows_compare(struct comparison *comparison, const struct comparison_options *options)
{
    const struct filter *only[RUNS] = {options->only[A].filter, options->only[B].filter};
    g_autoptr(GArray) parts = parts_find(comparison->runs, only);
    guint window = options->window ?: WINDOW_OPS;
    g_autoptr(GPtrArray) a = g_ptr_array_new();
    g_autoptr(GPtrArray) b = g_ptr_array_new();
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < parts->len; i++)
            if (part_is_compared(&g_array_index(parts, struct part, i)))
                g_ptr_array_add(run == A ? a : b, g_array_index(parts, struct part, i).ranges[run]);
        loaded_run_start(comparison->runs[run], run == A ? a : b, window);
    }
    struct pass pass = {
        .comparison = comparison, .options = options, .alignment = alignment_new(comparison->runs)};
    pass.window = pass.first_window = window;
    pass.judge = judge_new(pass.alignment, &options->tolerance, options->verifier);
    compare_parts(&pass, parts);
    loaded_run_stop(comparison->runs[A]);
    loaded_run_stop(comparison->runs[B]);
    comparison->judgement = judge_finish(pass.judge, !only[A] && !only[B]);
    alignment_free(pass.alignment);
    if (pass.shown)
        options->shows_progress(1);
}
