/* Runs that are compared piece by piece: in windows, test by test, and around lost ops. */
#include "tests/unit/machine.h"

enum { SIZE = 8, SMALL_WINDOW = 64, LONG_STEPS = 1500 };

static const struct machine_options exact = {0}, noisy = {.ulps = 2};

/* Two ops, whose noise does not grow. */
static struct matrix step(struct machine *machine, struct matrix x, guint32 seed, float rate)
{
    machine->line = 1;
    struct matrix sum = RUN(machine, ADD, x, machine_data(machine, SIZE, SIZE, seed), 1);
    machine->line = 2;
    return RUN(machine, SCALE, sum, .t = rate);
}

static struct matrix steps(struct machine *machine, int count, guint32 seed, float rate)
{
    struct matrix x = machine_data(machine, SIZE, SIZE, seed);
    for (int i = 1; i <= count; i++)
        x = step(machine, x, seed + i, rate);
    return x;
}

static struct comparison *compare_in_windows(void)
{
    return machine_compare_with((struct comparison_options){.window = SMALL_WINDOW});
}

static const struct cause *cause_at(const struct comparison *comparison, guint index)
{
    return comparison->judgement.causes->pdata[index];
}

TEST(noise_is_followed_from_window_to_window)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix early = steps(machine, 1, 0, 0.5F);
        RUN(machine, ADD, steps(machine, LONG_STEPS, 10, 0.5F), early, 1);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = compare_in_windows();
    assert_verdict(comparison, "noise");
    assert_int_equal(comparison->judgement.pairs, 2 * LONG_STEPS + 3);
}

TEST(a_cause_explains_its_use_many_windows_later_and_hides_no_other)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix early = steps(machine, 1, 0, run == A ? 0.5F : 0.6F);
        struct matrix late = steps(machine, LONG_STEPS, 10, 0.5F);
        machine->line = 3;
        RUN(machine, ADD, late, early, 1);
        RUN(machine, RELU, late, .t = run == A ? 0 : 0.1F);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = compare_in_windows();
    assert_int_equal(comparison->judgement.causes->len, 2);
    assert_finding(cause_at(comparison, 0)->finding, "args", 1, 1);
    assert_finding(cause_at(comparison, 1)->finding, "args", 2 * LONG_STEPS + 3,
                   2 * LONG_STEPS + 3);
}

TEST(an_insertion_of_many_windows_is_one_cause)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = steps(machine, 10, 0, 0.5F), other = x;
        machine->line = 3;
        for (int i = 0; run == B && i < 4 * LONG_STEPS; i++)
            other = RUN(machine, RELU, machine_data(machine, SIZE, SIZE, 5000 + i));
        for (int i = 0; i < LONG_STEPS; i++)
            x = step(machine, x, 100 + i, 0.5F);
        RUN(machine, SUM, other, .z = machine_zeros(machine, SIZE, 1), .name = "total");
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = compare_in_windows();
    assert_int_equal(comparison->judgement.causes->len, 1);
    assert_finding(comparison->cause, "sequence", NO_OP, 20);
    assert_int_equal(comparison->judgement.pairs, 2 * LONG_STEPS + 21);
}

/* Two chains that share nothing. B's log lacks an op of the first, and the second may change. */
static struct comparison *compare_around_loss(float b_rate)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        steps(machine, 5, 0, 0.5F);
        steps(machine, 5, 100, run == A ? 0.5F : b_rate);
        machine_finish(machine);
    }
    g_free(sample_sql(machine_log(B),
                      "DELETE FROM op WHERE id = 3; DELETE FROM operand WHERE op = 3"));
    return machine_compare(NULL);
}

TEST(a_lost_op_costs_only_what_depends_on_it)
{
    g_autoptr(Comparison) same = compare_around_loss(0.5F);
    assert_verdict(same, "incomplete");
    assert_int_equal(same->judgement.pairs, 19);
    assert_in_range(same->judgement.unverified, 1, 2);
    g_autoptr(Comparison) changed = compare_around_loss(0.6F);
    assert_int_equal(changed->judgement.causes->len, 1);
    assert_finding(changed->cause, "args", 11, 11);
}

static void add_test(struct machine *machine, const char *name, int repetition, float rate)
{
    struct test test = {.name = g_intern_string(name), .repetition = repetition};
    machine->test = &test;
    steps(machine, 3, g_str_hash(name) % 1000 + 10 * repetition, rate);
    machine->test = NULL;
}

static char *list_tests(const struct comparison *comparison)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < comparison->tests->len; i++) {
        const struct test_result *test = &g_array_index(comparison->tests, struct test_result, i);
        g_string_append_printf(list, "%s#%d %s; ", test->name, (int)test->repetition,
                               verdict_name(test->verdict));
    }
    return g_string_free(list, FALSE);
}

/* In B they come in reverse, with one gone and one new. */
static struct comparison *compare_suites(float b_rate)
{
    struct machine *a = machine_new(A, exact), *b = machine_new(B, exact);
    add_test(a, "T.one", 0, 0.5F);
    add_test(a, "T.two", 0, 0.5F);
    add_test(a, "T.two", 1, 0.5F);
    add_test(a, "T.old", 0, 0.5F);
    add_test(b, "T.new", 0, 0.5F);
    add_test(b, "T.two", 0, 0.5F);
    add_test(b, "T.two", 1, b_rate);
    add_test(b, "T.one", 0, b_rate);
    machine_finish(a);
    machine_finish(b);
    return machine_compare(NULL);
}

TEST(added_removed_and_reordered_tests_are_no_differences)
{
    g_autoptr(Comparison) comparison = compare_suites(0.5F);
    g_autofree char *tests = list_tests(comparison);
    assert_verdict(comparison, "identical");
    assert_string_equal(tests, "T.one#0 identical; T.two#0 identical; T.two#1 identical; "
                               "T.old#0 removed; T.new#0 added; ");
    assert_true(comparison->has_reordered_tests);
}

TEST(each_test_has_its_verdict_and_a_shared_cause_is_listed_once)
{
    g_autoptr(Comparison) comparison = compare_suites(0.6F);
    g_autofree char *tests = list_tests(comparison);
    assert_string_equal(tests, "T.one#0 different; T.two#0 identical; T.two#1 different; "
                               "T.old#0 removed; T.new#0 added; ");
    assert_int_equal(comparison->judgement.causes->len, 1);
    assert_int_equal(comparison->first_cause->count, 6);
}

static void set_exit_status(int run, int status)
{
    g_autofree char *sql = g_strdup_printf("UPDATE run SET exit_status = %d", status);
    g_free(sample_sql(machine_log(run), sql));
}

/* B's first two tests each lack their last step, and it has no third. */
static char *compare_short_suite(int b_status)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, exact);
        const char *names[] = {"T.one", "T.two", "T.three"};
        for (int i = 0; i < (run == A ? 3 : 2); i++) {
            machine->test = &(struct test){.name = g_intern_string(names[i])};
            steps(machine, run == A ? 3 : 2, 100 * i, 0.5F);
        }
        machine_finish(machine);
    }
    set_exit_status(A, 0);
    set_exit_status(B, b_status);
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    return list_tests(comparison);
}

TEST(a_test_that_stops_early_differs_unless_the_run_was_killed_in_it)
{
    g_autofree char *failed = compare_short_suite(1), *killed = compare_short_suite(137);
    assert_string_equal(failed, "T.one#0 different; T.two#0 different; T.three#0 removed; ");
    assert_string_equal(killed, "T.one#0 different; T.two#0 incomplete; T.three#0 incomplete; ");
}

TEST(chosen_ops_that_a_dead_run_lacks_are_a_difference)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, exact);
        steps(machine, run == A ? 3 : 2, 0, 0.5F);
        machine_finish(machine);
        set_exit_status(run, run == A ? 0 : 137);
    }
    struct filter all = FILTER_ALL;
    g_autoptr(Comparison) comparison =
        machine_compare_with((struct comparison_options){.only = {{&all, "all"}}});
    assert_finding(comparison->cause, "sequence", 4, NO_OP);
}

/* Fills the rows of a matrix, which only Java reads: in B from the last to the first. */
static struct comparison *compare_rows(bool are_equal)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, exact);
        struct matrix row = machine_zeros(machine, 2, SIZE);
        row.rows = 1;
        for (int i = 0; i < 2; i++) {
            row.offset = (run == A ? i : 1 - i) * SIZE;
            RUN(machine, SCALE, machine_data(machine, 1, SIZE, are_equal ? 0 : i), .t = 2,
                .z = row);
        }
        machine_finish(machine);
    }
    return machine_compare(NULL);
}

TEST(a_result_in_another_row_is_a_cause_unless_the_rows_are_equal)
{
    g_autoptr(Comparison) other = compare_rows(false);
    assert_finding(other->cause, "shapes", 0, 0);
    g_autoptr(Comparison) equal = compare_rows(true);
    assert_verdict(equal, "identical");
}

TEST(chosen_ops_are_compared_alone)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, exact);
        steps(machine, 2 + run, 50 + 50 * run, 0.5F);
        steps(machine, 3, 0, 0.5F);
        machine_finish(machine);
    }
    struct filter a = FILTER_ALL, b = FILTER_ALL;
    a.first = 4;
    b.first = 6;
    g_autoptr(Comparison) comparison =
        machine_compare_with((struct comparison_options){.only = {{&a, "a"}, {&b, "b"}}});
    assert_verdict(comparison, "identical");
    assert_int_equal(comparison->judgement.pairs, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(noise_is_followed_from_window_to_window),
        folder_test(a_cause_explains_its_use_many_windows_later_and_hides_no_other),
        folder_test(an_insertion_of_many_windows_is_one_cause),
        folder_test(a_lost_op_costs_only_what_depends_on_it),
        folder_test(added_removed_and_reordered_tests_are_no_differences),
        folder_test(each_test_has_its_verdict_and_a_shared_cause_is_listed_once),
        folder_test(a_test_that_stops_early_differs_unless_the_run_was_killed_in_it),
        folder_test(chosen_ops_that_a_dead_run_lacks_are_a_difference),
        folder_test(a_result_in_another_row_is_a_cause_unless_the_rows_are_equal),
        folder_test(chosen_ops_are_compared_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
