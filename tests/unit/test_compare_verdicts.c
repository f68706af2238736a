/* What is a difference, what is only noise, and what cannot be told. */
#include "tests/unit/machine.h"

#include <math.h>

enum { SIZE = 16, ULPS = 2 };

static const struct machine_options exact = {0}, noisy = {.ulps = ULPS};

static void set_first(struct matrix z, void *value)
{
    *matrix_at(z, 0) = *(float *)value;
}

/* One sum cancels to next to nothing, and noise leaves it on either side of zero. */
static void write_tipped_relu(struct machine_options options, float b_threshold)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, options);
        struct matrix x = RUN(machine, COPY, machine_data(machine, SIZE, SIZE, 0));
        struct matrix weights =
            RUN(machine, GAUSSIAN, .t = 1, .z = machine_zeros(machine, SIZE, SIZE));
        struct matrix sums = RUN(machine, MATMUL, x, weights, 1, .spoil = set_first,
                                 .context = &(float){run == A ? -6.7e-7F : 4.2e-7F});
        RUN(machine, RELU, sums);
        struct matrix gradient = RUN(machine, RELU_BP, sums, machine_data(machine, SIZE, SIZE, 2),
                                     run == B ? b_threshold : 0, .hides_t = true);
        RUN(machine, ADD, weights, RUN(machine, MATMUL, matrix_transposed(x), gradient, 1), -0.1F,
            weights);
        RUN(machine, SUM, RUN(machine, MATMUL, x, weights, 1));
        machine_finish(machine);
    }
}

static void check_drift(bool summaries)
{
    write_tipped_relu((struct machine_options){ULPS, .summaries = summaries}, 0);
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_verdict(comparison, "drift");
    assert_finding(comparison->judgement.first_bits, "rounding", 1, 1);
    assert_finding(comparison->judgement.jump, "rounding", 4, 4);
    assert_finding(comparison->cause, "none", NO_OP, NO_OP);
    assert_int_equal(comparison->judgement.estimated, summaries);
}

TEST(noise_that_tips_a_relu_is_drift)
{
    check_drift(false);
}

TEST(drift_shows_in_summaries_too)
{
    check_drift(true);
}

TEST(a_relu_that_flips_far_from_zero_is_the_cause)
{
    write_tipped_relu(noisy, 0.05F);
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_finding(comparison->cause, "outputs", 4, 4);
}

/* Five ops, of which `middle` is the third. It is given x and z. */
static void write_around(int run, struct machine_options options, struct call middle)
{
    struct machine *machine = machine_new(run, options);
    struct matrix x = machine_data(machine, SIZE, SIZE, 0);
    middle.x = RUN(machine, MATMUL, RUN(machine, SCALE, x, .t = 0.3F), x, 1);
    RUN(machine, SUM, RUN(machine, ADD, machine_call(machine, middle), x, 1));
    machine_finish(machine);
}

static void write_scaled(struct machine_options options, float b_scale)
{
    write_around(A, options, (struct call){SCALE, .t = 1, .hides_t = true});
    write_around(B, options, (struct call){SCALE, .t = b_scale, .hides_t = true});
}

static void check_verdict(const struct tolerance *tolerance, const char *verdict)
{
    g_autoptr(Comparison) comparison = machine_compare(tolerance);
    assert_verdict(comparison, verdict);
}

TEST(the_tolerance_limits_noise_and_excuses_no_cause)
{
    write_scaled(noisy, 1.01F);
    check_verdict(NULL, "different");
    check_verdict(&(struct tolerance){.rtol = 0.05, .atol = 0.1}, "different");
    write_scaled(noisy, 1);
    check_verdict(NULL, "noise");
    check_verdict(&(struct tolerance){.rtol = 1e-9}, "drift");
    check_verdict(&(struct tolerance){.rtol = 1e-9, .atol = 0.1}, "noise");
}

TEST(the_suggested_tolerance_is_the_least_that_passes)
{
    write_tipped_relu(noisy, 0);
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    check_verdict(&(struct tolerance){.rtol = comparison->judgement.worst_noise * 1.001}, "noise");
    check_verdict(&(struct tolerance){.rtol = comparison->judgement.worst_noise * 0.99}, "drift");
}

TEST(a_value_changed_outside_any_op_is_blamed_on_its_reader)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = RUN(machine, SCALE, machine_data(machine, SIZE, SIZE, 0), .t = 0.3F);
        RUN(machine, SUM, x);
        *matrix_at(x, 7) += (float)run;
        RUN(machine, SUM, RUN(machine, RELU, x));
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_finding(comparison->cause, "outside", 2, 2);
    assert_int_equal(comparison->cause.distance.worst, 7);
}

TEST(a_failure_is_the_cause_and_an_earlier_difference_leads_to_it)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = RUN(machine, COPY, machine_data(machine, SIZE, SIZE, 0));
        x = RUN(machine, RELU, RUN(machine, SCALE, x, .t = run == A ? 2 : 3));
        x = RUN(machine, MATMUL, x, x, 1, .status = run == A ? OP_OK : OP_FAILED);
        if (run == A)
            RUN(machine, SUM, x);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_verdict(comparison, "different");
    assert_finding(comparison->cause, "failure", 3, 3);
    assert_finding(comparison->lead, "args", 1, 1);
}

TEST(a_new_nan_is_the_cause)
{
    write_around(A, noisy, (struct call){.kernel = RELU});
    write_around(B, noisy, (struct call){RELU, .spoil = set_first, .context = &(float){NAN}});
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_finding(comparison->cause, "outputs", 2, 2);
}

static void write_with_garbage(struct machine_options options)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, options);
        struct matrix z = machine_data(machine, SIZE, SIZE, 10 + run);
        struct matrix c = machine_data(machine, SIZE, SIZE, 20 + run);
        *matrix_at(z, 0) = *matrix_at(c, 0) = run == A ? NAN : 1e30F;
        RUN(machine, GAUSSIAN, z, z, 1, z);
        RUN(machine, SUM, RUN(machine, MATMUL, z, z, 1, c, "cblas_sgemm", .lists_z = true));
        machine_finish(machine);
    }
}

TEST(garbage_that_an_op_never_reads_is_no_difference)
{
    write_with_garbage(exact);
    check_verdict(NULL, "identical");
    write_with_garbage(noisy);
    check_verdict(NULL, "noise");
}

TEST(an_argument_that_changes_no_result_is_no_difference)
{
    for (int ulps = 0; ulps <= ULPS; ulps += ULPS) {
        write_around(A, (struct machine_options){.ulps = ulps},
                     (struct call){RELU, .hides_t = true});
        write_around(B, (struct machine_options){.ulps = ulps}, (struct call){.kernel = RELU});
        check_verdict(NULL, ulps ? "noise" : "identical");
        write_around(A, (struct machine_options){.ulps = ulps}, (struct call){COPY, .t = 1});
        write_around(B, (struct machine_options){.ulps = ulps}, (struct call){COPY, .t = 2});
        check_verdict(NULL, ulps ? "noise" : "identical");
    }
}

TEST(an_argument_that_only_one_side_has_does_not_hide_drift)
{
    write_tipped_relu(noisy, 0);
    g_free(sample_sql(
        machine_log(B),
        "UPDATE op SET arguments = (SELECT arguments FROM op WHERE id = 3) WHERE id = 4"));
    check_verdict(NULL, "drift");
}

TEST(logs_without_ops_or_values_are_incomplete)
{
    for (int run = A; run < RUNS; run++)
        machine_finish(machine_new(run, exact));
    check_verdict(NULL, "incomplete");
    write_scaled((struct machine_options){.no_values = true}, 2);
    check_verdict(NULL, "incomplete");
    write_around(A, exact, (struct call){SCALE, .t = 1, .hides_t = true});
    check_verdict(NULL, "incomplete");
}

TEST(whatever_a_log_lacks_makes_it_incomplete)
{
    static const char *const losses[] = {
        "DELETE FROM op WHERE id = 2; DELETE FROM operand WHERE op = 2",
        "DELETE FROM op WHERE id = 0; DELETE FROM operand WHERE op = 0",
        "DELETE FROM op; DELETE FROM operand; UPDATE run SET ending = 'failed'",
        "INSERT INTO loss VALUES ('ops', 'the ring was full', 1, 5)",
        "UPDATE run SET ending = NULL",
        ("UPDATE run SET ending = 'stopped';"
         " DELETE FROM op WHERE id > 2; DELETE FROM operand WHERE op > 2"),
        "UPDATE op SET status = 3 WHERE id = 4; DELETE FROM operand WHERE op = 4 AND output",
        "UPDATE op SET partial = 1 WHERE id = 3; DELETE FROM operand WHERE op = 3 AND output",
        "UPDATE op SET partial = 1 WHERE id = 3; DELETE FROM operand WHERE op = 3",
        "UPDATE operand SET content = NULL, missing = 5 WHERE op = 4 AND output",
        "UPDATE operand SET content = NULL, layout = NULL, missing = 3 WHERE op = 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(losses) * RUNS * 2; i++) {
        const char *loss = losses[i / RUNS / 2];
        write_scaled(i / RUNS % 2 ? noisy : exact, 1);
        g_free(sample_sql(machine_log((int)(i % RUNS)), loss));
        g_autoptr(Comparison) comparison = machine_compare(NULL);
        if (comparison->verdict != VERDICT_INCOMPLETE)
            print_error("%s: %s\n", machine_log((int)(i % RUNS)), loss);
        assert_verdict(comparison, "incomplete");
    }
}

TEST(a_difference_before_a_loss_is_still_found)
{
    write_scaled(noisy, 2);
    g_free(sample_sql(machine_log(B),
                      "DELETE FROM op WHERE id = 3; DELETE FROM operand WHERE op = 3"));
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_finding(comparison->cause, "outputs", 2, 2);
}

TEST(equal_sketches_with_other_hashes_are_incomplete)
{
    write_scaled((struct machine_options){.summaries = true}, 1);
    g_free(sample_sql(
        machine_log(B),
        "UPDATE content SET hash = zeroblob(16) WHERE id = (SELECT max(id) FROM content)"));
    check_verdict(NULL, "incomplete");
}

TEST(equal_arrays_are_read_only_to_judge_a_result_that_differs)
{
    for (int run = A; run < RUNS; run++) {
        write_around(run, exact, (struct call){SCALE, .t = run == A ? 1 : 2});
        g_free(sample_sql(machine_log(run), "UPDATE content SET place = 1e9 WHERE id = 2"));
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_finding(comparison->cause, "args", 2, 2);
    write_scaled(exact, 1);
    for (int run = A; run < RUNS; run++)
        g_free(sample_sql(machine_log(run), "DELETE FROM chunk"));
    check_verdict(NULL, "identical");
}

/* Each damage is done to one log, and to both. It may give an error or a verdict. */
TEST(damaged_and_odd_logs_do_not_crash_it)
{
    static const char *const damages[] = {
        "DELETE FROM chunk",
        "DELETE FROM content",
        "DELETE FROM content WHERE id = 3",
        "DELETE FROM operand",
        "DELETE FROM operand WHERE output",
        "DELETE FROM operand WHERE NOT output",
        "DELETE FROM stack_frame",
        "UPDATE op SET stack = NULL, arguments = NULL",
        "UPDATE op SET status = 2",
        "UPDATE op SET cpu_ns = 9223372036854775807, wait_ns = 9223372036854775807",
        "UPDATE op SET id = id - 100; UPDATE operand SET op = op - 100",
        "UPDATE op SET name = 1 + id % 3",
        "UPDATE op SET partial = 1; DELETE FROM operand WHERE position = 0 AND op % 2",
        "UPDATE op_name SET name = 'renamed' WHERE id % 2; UPDATE operand SET content = 9999",
        "UPDATE operand SET content = -1",
        "UPDATE operand SET content = 1",
        "UPDATE operand SET layout = 1",
        "UPDATE operand SET layout = NULL, content = NULL, missing = 2",
        "UPDATE operand SET content = NULL, missing = 2",
        "UPDATE operand SET buffer = -8, start = 9223372036854775807",
        "UPDATE operand SET buffer = 64, buffer_bytes = 0, start = op",
        "UPDATE layout SET strides = '[0,0]'",
        "UPDATE layout SET strides = '[-9223372036854775807,9223372036854775807]'",
        "UPDATE layout SET dtype = 'int32'",
        "UPDATE layout SET dtype = 'utf8'",
        "UPDATE layout SET shape = '[0,16]', length = 0",
        "UPDATE content SET l2 = 9e999, place = NULL",
        "UPDATE content SET l2 = NULL, sketch = NULL, place = NULL",
        "UPDATE chunk SET data = x'00'",
        "UPDATE argument SET dtype = 'int8'",
    };
    char *const paths[RUNS] = {(char *)machine_log(A), (char *)machine_log(B)};
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        write_tipped_relu(noisy, 0);
        for (int run = A; run < RUNS; run++) {
            g_free(sample_sql(paths[run], damages[i]));
            for (int first = A; first < RUNS; first++) {
                g_autoptr(GError) error = NULL;
                g_autoptr(Comparison) comparison = comparison_new(
                    (char *[]){paths[first], paths[!first]},
                    &(struct comparison_options){.tolerance.rtol = DEFAULT_RTOL}, &error);
                assert_true(!comparison != !error);
            }
        }
    }
}

static bool say_no(G_GNUC_UNUSED void *data)
{
    return false;
}

TEST(a_watcher_can_end_a_long_comparison)
{
    enum { OPS = 3000 };
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = machine_data(machine, 1, 1, 0);
        for (int i = 0; i < OPS; i++)
            RUN(machine, COPY, x, .z = x);
        machine_finish(machine);
    }
    g_autoptr(GError) error = NULL;
    assert_null(comparison_new((char *[]){(char *)machine_log(A), (char *)machine_log(B)},
                               &(struct comparison_options){.goes_on = say_no}, &error));
    assert_non_null(error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(noise_that_tips_a_relu_is_drift),
        folder_test(drift_shows_in_summaries_too),
        folder_test(a_relu_that_flips_far_from_zero_is_the_cause),
        folder_test(the_tolerance_limits_noise_and_excuses_no_cause),
        folder_test(the_suggested_tolerance_is_the_least_that_passes),
        folder_test(a_value_changed_outside_any_op_is_blamed_on_its_reader),
        folder_test(a_failure_is_the_cause_and_an_earlier_difference_leads_to_it),
        folder_test(a_new_nan_is_the_cause),
        folder_test(garbage_that_an_op_never_reads_is_no_difference),
        folder_test(an_argument_that_changes_no_result_is_no_difference),
        folder_test(an_argument_that_only_one_side_has_does_not_hide_drift),
        folder_test(logs_without_ops_or_values_are_incomplete),
        folder_test(whatever_a_log_lacks_makes_it_incomplete),
        folder_test(a_difference_before_a_loss_is_still_found),
        folder_test(equal_sketches_with_other_hashes_are_incomplete),
        folder_test(equal_arrays_are_read_only_to_judge_a_result_that_differs),
        folder_test(damaged_and_odd_logs_do_not_crash_it),
        folder_test(a_watcher_can_end_a_long_comparison),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
