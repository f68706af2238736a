#include "analysis/compare/comparison.h"

#include "analysis/compare/environment.h"
#include "analysis/compare/windows.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICTS] = {"identical", "noise",      "accepted", "drift",
                                                "different", "incomplete", "added",    "removed"};
    return names[verdict];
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

int64_t comparison_count_tests(const struct comparison *comparison, enum verdict verdict)
{
    int64_t count = 0;
    for (guint i = 0; i < comparison->tests->len; i++)
        count += g_array_index(comparison->tests, struct test_result, i).verdict == verdict;
    return count;
}

static enum verdict decide(const struct comparison *comparison)
{
    const struct judgement *judgement = &comparison->judgement;
    if (comparison->first_cause)
        return VERDICT_DIFFERENT;
    if (judgement->jump.kind)
        return VERDICT_DRIFT;
    if (comparison->gaps->len || comparison_count_tests(comparison, VERDICT_INCOMPLETE))
        return VERDICT_INCOMPLETE;
    if (comparison->accepted)
        return VERDICT_ACCEPTED;
    return judgement->first_bits.kind || comparison->overview->restructurings->len
               ? VERDICT_NOISE
               : VERDICT_IDENTICAL;
}

static enum verdict decide_test(const struct part_judgement *test)
{
    for (guint i = 0; i < test->causes->len; i++)
        if (!((const struct cause *)test->causes->pdata[i])->is_accepted)
            return VERDICT_DIFFERENT;
    return test->has_jump        ? VERDICT_DRIFT
           : test->is_incomplete ? VERDICT_INCOMPLETE
           : test->causes->len   ? VERDICT_ACCEPTED
           : test->has_noise     ? VERDICT_NOISE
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
    for (guint i = 0; i < comparison->tests->len; i++) {
        struct test_result *test = &g_array_index(comparison->tests, struct test_result, i);
        if (test->judgement.causes)
            test->verdict = decide_test(&test->judgement);
    }
    comparison->verdict = decide(comparison);
}

static void test_clear(gpointer test)
{
    g_clear_pointer(&((struct test_result *)test)->judgement.causes, g_ptr_array_unref);
}

static GArray *compare_between(const struct comparison *comparison)
{
    g_autoptr(GArray) a = between_rows(comparison->runs[A]->between);
    g_autoptr(GArray) b = between_rows(comparison->runs[B]->between);
    GArray *times = times_between((GArray *[]){a, b}, comparison->overview->totals);
    return a->len && b->len ? times : g_array_set_size(times, 0);
}

static void sum_up(struct comparison *comparison)
{
    struct loaded_run *const *runs = comparison->runs;
    GHashTable *const *totals = comparison->overview->totals;
    for (int run = A; run < RUNS; run++) {
        comparison->ends_in_nan[run] = loaded_run_ends_in_nan(runs[run]);
        comparison->passes[run] = passes_new(runs[run]->reader, totals[run]);
    }
    for (enum time_grouping grouping = 0; grouping < TIME_GROUPINGS; grouping++) {
        comparison->times[grouping] = times_by(grouping, totals);
        if (runs[A]->is_imported)
            g_array_set_size(comparison->times[grouping], 0);
    }
    comparison->peaks =
        peaks_by_line((struct log_reader *[]){runs[A]->reader, runs[B]->reader}, totals);
    comparison->changes = changes_between(runs);
    comparison->gaps = data_gaps_find(runs, &comparison->judgement);
    comparison_accept(comparison, NULL);
}

static bool check_run(const struct comparison *comparison, int run, GError **error)
{
    const struct loaded_run *own = comparison->runs[run];
    return loaded_run_check(own, error) &&
           (own->ops || !comparison->only[run] ||
            fail(error, "no op of %s passes the filters '%s'", own->name, comparison->only[run]));
}

struct comparison *comparison_new(char *const paths[RUNS], const struct comparison_options *options,
                                  GError **error)
{
    struct loaded_run *a = loaded_run_open(paths[A], error),
                      *b = a ? loaded_run_open(paths[B], error) : NULL;
    if (!b) {
        g_clear_pointer(&a, loaded_run_free);
        return NULL;
    }
    g_autoptr(Comparison) comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .runs = {a, b},
        .only = {g_intern_string(options->only[A].text), g_intern_string(options->only[B].text)},
        .tolerance = options->tolerance,
        .has_verifier = options->verifier,
        .tests = g_array_new(FALSE, FALSE, sizeof(struct test_result)),
        .overview = overview_new(options->most_rows),
    };
    g_array_set_clear_func(comparison->tests, test_clear);
    for (int run = A; run < RUNS && options->goes_on; run++) {
        log_reader_watch(comparison->runs[run]->reader, options->goes_on, NULL);
        log_reader_watch(comparison->runs[run]->values, options->goes_on, NULL);
    }
    windows_compare(comparison, options);
    sum_up(comparison);
    comparison->between = compare_between(comparison);
    return check_run(comparison, A, error) && check_run(comparison, B, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

void comparison_free(struct comparison *comparison)
{
    g_array_unref(comparison->tests);
    g_ptr_array_unref(comparison->judgement.causes);
    g_clear_pointer(&comparison->accept_file, accept_file_free);
    g_array_unref(comparison->gaps);
    for (enum time_grouping grouping = 0; grouping < TIME_GROUPINGS; grouping++)
        g_array_unref(comparison->times[grouping]);
    overview_free(comparison->overview);
    g_array_unref(comparison->between);
    g_array_unref(comparison->peaks);
    g_array_unref(comparison->changes);
    for (int run = A; run < RUNS; run++) {
        passes_free(comparison->passes[run]);
        loaded_run_free(comparison->runs[run]);
    }
    g_free(comparison);
}
