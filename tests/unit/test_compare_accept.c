/* The file of accepted causes: what it accepts, what it does not, and its mistakes. */
#include "reports/compare/views.h"
#include "tests/unit/machine.h"

enum { SIZE = 16 };

#define SCALE_ENTRY "[rate]\nkind=args\nop=mul_scalar\n"

struct edits {
    float scale, weight; /* each is 1 in A */
    int first_line;
};

static void write_runs(struct edits edits)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, (struct machine_options){.ulps = 2});
        machine->line = edits.first_line + 1;
        struct matrix x = machine_data(machine, SIZE, SIZE, 0);
        struct matrix y = RUN(machine, SCALE, x, .t = run == A ? 1 : edits.scale);
        machine->line++;
        RUN(machine, SUM, RUN(machine, ADD, y, x, run == A ? 1 : edits.weight));
        machine_finish(machine);
    }
}

static struct comparison *compare_with(const char *text)
{
    if (text)
        assert_true(g_file_set_contents("accept.ini", text, -1, NULL));
    g_autoptr(GError) error = NULL;
    struct accept_file *file = accept_file_read("accept.ini", &error);
    assert_string_equal(error ? error->message : "", "");
    struct comparison *comparison = machine_compare(NULL);
    comparison_accept(comparison, file);
    return comparison;
}

static void check_verdict(const char *text, const char *verdict)
{
    g_autoptr(Comparison) comparison = compare_with(text);
    assert_verdict(comparison, verdict);
}

static const struct accept_entry *entry_at(const struct comparison *comparison, guint index)
{
    return &g_array_index(comparison->accept_file->entries, struct accept_entry, index);
}

TEST(a_written_file_accepts_its_causes_at_other_lines_and_hides_no_other)
{
    write_runs((struct edits){2, 1, 0});
    g_autoptr(Comparison) first = machine_compare(NULL);
    FILE *stream = fopen("accept.ini", "we");
    write_as_accept_file(stream, first);
    assert_int_equal(fclose(stream), 0);

    write_runs((struct edits){3, 1, 20});
    check_verdict(NULL, "accepted");
    write_runs((struct edits){2, 1.0001F, 0});
    g_autoptr(Comparison) second = compare_with(NULL);
    assert_verdict(second, "different");
    assert_finding(second->cause, "args", 1, 1);
}

TEST(each_key_narrows_an_entry)
{
    write_runs((struct edits){2, 1, 0});
    check_verdict("[a]\nkind=args\nop=add;mul_*\nargument=t[0]\nmethod=*.Layer.fit\n"
                  "caller=app.Demo.main\ncall=org.deeplearning4j.Layer.fit\n",
                  "accepted");
    check_verdict("[a]\nkind=outputs\nop=mul_scalar\n", "different");
    check_verdict("[a]\nkind=args\nop=add\n", "different");
    static const char *const others[] = {"argument", "method", "caller", "call"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *text = g_strdup_printf(SCALE_ENTRY "%s=other\n", others[i]);
        check_verdict(text, "different");
    }
}

TEST(a_bound_limits_the_relative_change)
{
    write_runs((struct edits){1.25F, 1, 0});
    check_verdict(SCALE_ENTRY "bound=0.21\n", "accepted");
    g_autoptr(Comparison) comparison = compare_with(SCALE_ENTRY "bound=0.19\n");
    assert_verdict(comparison, "different");
    assert_float_equal(entry_at(comparison, 0)->excess, 0.25 / 1.25, 1e-6);
}

TEST(an_entry_that_matches_nothing_is_noted)
{
    write_runs((struct edits){2, 1, 0});
    g_autoptr(Comparison) comparison = compare_with(SCALE_ENTRY "\n[rate]\nkind=exit\n");
    assert_verdict(comparison, "accepted");
    assert_true(entry_at(comparison, 0)->has_matched);
    assert_false(entry_at(comparison, 1)->has_matched);
    assert_int_equal(entry_at(comparison, 1)->line, 5);
}

TEST(a_file_from_another_editor_reads_the_same)
{
    write_runs((struct edits){2, 1, 0});
    check_verdict("\xEF\xBB\xBF# caf\xE9\r\n[rate]\r\n  kind = args \r\n\top = mul_scalar",
                  "accepted");
}

TEST(a_mistake_gets_its_line)
{
    static const char *const mistakes[][2] = {
        {"kind=args\n", "accept.ini:1: expected"},
        {"# why\n\n[a]\nkind=args\nop\n", "accept.ini:5: expected"},
        {"[a]\nkind=arguments\n", "accept.ini:2: an entry has one kind"},
        {"[a]\nop=add\n", "accept.ini:1: this entry has no kind"},
        {SCALE_ENTRY "[b]\nkind=args\n", "accept.ini:4: this entry has no op"},
        {SCALE_ENTRY "line=7\n", "accept.ini:4: 'line' is none of"},
        {SCALE_ENTRY "op=add\n", "accept.ini:4: op is given twice"},
        {SCALE_ENTRY "method=\n", "accept.ini:4: method has no value"},
        {SCALE_ENTRY "bound=0,1\n", "accept.ini:4: an entry has one bound"},
        {SCALE_ENTRY "bound=nan\n", "accept.ini:4: an entry has one bound"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        assert_true(g_file_set_contents("accept.ini", mistakes[i][0], -1, NULL));
        g_autoptr(GError) error = NULL;
        assert_null(accept_file_read("accept.ini", &error));
        g_autofree char *start = g_strndup(error->message, strlen(mistakes[i][1]));
        assert_string_equal(start, mistakes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_written_file_accepts_its_causes_at_other_lines_and_hides_no_other),
        folder_test(each_key_narrows_an_entry),
        folder_test(a_bound_limits_the_relative_change),
        folder_test(an_entry_that_matches_nothing_is_noted),
        folder_test(a_file_from_another_editor_reads_the_same),
        folder_test(a_mistake_gets_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
