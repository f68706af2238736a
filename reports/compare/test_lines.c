#include "reports/compare/test_lines.h"

#include "base/text.h"
#include "reports/common/scope_text.h"
#include "reports/compare/sentences.h"

enum { LISTED_TESTS = 40 };

char *test_result_name(const struct test_result *test)
{
    return test_text(&(struct test){.name = test->name, .repetition = test->repetition});
}

const struct cause *test_result_cause(const struct test_result *test)
{
    for (guint i = 0; test->judgement.causes && i < test->judgement.causes->len; i++)
        if (!((const struct cause *)test->judgement.causes->pdata[i])->is_accepted)
            return test->judgement.causes->pdata[i];
    return NULL;
}

char *test_result_sentence(const struct comparison *comparison, const struct test_result *test)
{
    static const char *const reasons[VERDICTS] = {
        [VERDICT_IDENTICAL] = "the same ops, with the same bits",
        [VERDICT_NOISE] = "the results agree within rounding",
        [VERDICT_ACCEPTED] = "all its causes are accepted",
        [VERDICT_DRIFT] = "rounding noise grew past the tolerance",
        [VERDICT_INCOMPLETE] = "not all could be compared",
        [VERDICT_ADDED] = "it runs ops in B only",
        [VERDICT_REMOVED] = "it runs ops in A only",
    };
    const struct cause *cause = test_result_cause(test);
    return cause ? sentence_of_cause(comparison, cause) : g_strdup(reasons[test->verdict]);
}

static char *describe_counts(const struct comparison *comparison)
{
    GString *text = g_string_new(NULL);
    for (enum verdict verdict = 0; verdict < VERDICTS; verdict++) {
        int64_t tests = comparison_count_tests(comparison, verdict);
        g_autofree char *count = text_count(tests, NULL);
        if (tests)
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", count,
                                   verdict_name(verdict));
    }
    return g_string_free(
        g_string_append(text, comparison->has_reordered_tests ? "; reordered in B" : ""), FALSE);
}

/* The causes are told once, above, so a test only gives their numbers. */
static char *describe_test(const struct comparison *comparison, const struct test_result *test)
{
    g_autofree char *name = test_result_name(test);
    GString *text = g_string_new(name);
    const GPtrArray *causes = test->verdict == VERDICT_DIFFERENT ? test->judgement.causes : NULL;
    for (guint i = 0, index; causes && i < causes->len; i++)
        if (g_ptr_array_find(comparison->judgement.causes, causes->pdata[i], &index))
            g_string_append_printf(text, "%s %u",
                                   i                 ? ","
                                   : causes->len > 1 ? ": causes"
                                                     : ": cause",
                                   index + 1);
    return g_string_free(text, FALSE);
}

void test_lines_add(GArray *lines, const struct comparison *comparison)
{
    static const enum verdict listed[] = {VERDICT_DIFFERENT, VERDICT_DRIFT, VERDICT_INCOMPLETE,
                                          VERDICT_REMOVED, VERDICT_ADDED};
    lines_add_once(lines, "all", describe_counts(comparison));
    guint count = 0;
    for (size_t each = 0; each < G_N_ELEMENTS(listed); each++) {
        for (guint i = 0; i < comparison->tests->len; i++) {
            const struct test_result *test =
                &g_array_index(comparison->tests, struct test_result, i);
            if (test->verdict == listed[each] && count++ < LISTED_TESTS)
                lines_add_once(lines, verdict_name(test->verdict), describe_test(comparison, test));
        }
    }
    if (count > LISTED_TESTS)
        lines_add_once(lines, "",
                       g_strdup_printf("and %u more, which --json lists", count - LISTED_TESTS));
}
