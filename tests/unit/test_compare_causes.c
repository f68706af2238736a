/* Real changes that noise, drift or another cause could hide, and how causes are listed. */
#include "tests/unit/machine.h"

#include <math.h>

enum { SIZE = 16, ULPS = 2, LAST_LINE = 50 };

static const struct machine_options noisy = {.ulps = ULPS};

static void set_first(struct matrix z, void *value)
{
    *matrix_at(z, 0) = *(float *)value;
}

static void multiply(struct matrix z, void *factor)
{
    for (int i = 0; i < matrix_length(z); i++)
        *matrix_at(z, i) *= *(float *)factor;
}

static struct matrix noisy_product(struct machine *machine)
{
    return RUN(machine, MATMUL, machine_data(machine, SIZE, SIZE, 0),
               machine_data(machine, SIZE, SIZE, 1), 1);
}

/* Two ops, whose result is 6% apart, since noise has left one sum on either side of zero. */
static struct matrix flipped_gradient(struct machine *machine, int run)
{
    struct matrix sums = RUN(machine, MATMUL, machine_data(machine, SIZE, SIZE, 0),
                             machine_data(machine, SIZE, SIZE, 1), 1, .spoil = set_first,
                             .context = &(float){run == A ? -6.7e-7F : 4.2e-7F});
    struct matrix gradient = machine_data(machine, SIZE, SIZE, 2);
    *matrix_at(gradient, 0) = 0.5F;
    return RUN(machine, RELU_BP, sums, gradient);
}

typedef void scene(struct machine *machine, int run);

static struct comparison *compare_scene(scene *play, struct machine_options options)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, options);
        play(machine, run);
        machine_finish(machine);
    }
    return machine_compare(NULL);
}

static const struct cause *cause_at(const struct comparison *comparison, guint index)
{
    assert_true(index < comparison->judgement.causes->len);
    return comparison->judgement.causes->pdata[index];
}

static void argument_after_flip(struct machine *machine, int run)
{
    RUN(machine, SCALE, flipped_gradient(machine, run), .t = run == A ? 1 : 10);
}

TEST(another_argument_is_a_cause_however_far_the_runs_have_drifted)
{
    g_autoptr(Comparison) comparison = compare_scene(argument_after_flip, noisy);
    assert_finding(comparison->cause, "args", 2, 2);
}

static void tiny_argument(struct machine *machine, int run)
{
    RUN(machine, SCALE, noisy_product(machine), .t = run == A ? 0.9995F : 1);
}

TEST(another_argument_is_a_cause_however_small)
{
    g_autoptr(Comparison) comparison =
        compare_scene(tiny_argument, (struct machine_options){.ulps = 50});
    assert_finding(comparison->cause, "args", 1, 1);
}

static void unrelated_input(struct machine *machine, int run)
{
    RUN(machine, SUM, flipped_gradient(machine, run));
    struct matrix other = machine_data(machine, SIZE, SIZE, 3);
    multiply(other, &(float){run == A ? 1 : 1.1F});
    RUN(machine, RELU, other);
}

TEST(noise_excuses_no_array_that_does_not_descend_from_it)
{
    for (int summaries = 0; summaries < 2; summaries++) {
        g_autoptr(Comparison) comparison = compare_scene(
            unrelated_input, (struct machine_options){.ulps = ULPS, .summaries = summaries});
        assert_finding(comparison->cause, "outside", 3, 3);
    }
}

static void negated_update(struct machine *machine, int run)
{
    RUN(machine, SCALE, noisy_product(machine), .t = 0.01F, .name = "adam_updater",
        .spoil = multiply, .context = &(float){run == A ? 1 : -1});
}

TEST(an_op_that_may_flip_is_not_excused_by_its_name)
{
    for (int summaries = 0; summaries < 2; summaries++) {
        g_autoptr(Comparison) comparison = compare_scene(
            negated_update, (struct machine_options){.ulps = ULPS, .summaries = summaries});
        assert_finding(comparison->cause, "outputs", 1, 1);
    }
}

struct picking {
    struct matrix x;
    int shift;
};

static void pick(struct matrix z, void *context)
{
    const struct picking *picking = context;
    for (int row = 0; row < z.rows; row++) {
        const float *numbers = matrix_at(picking->x, row * SIZE);
        int best = 0;
        for (int i = 0; i < SIZE; i++)
            best = numbers[i] > numbers[best] ? i : best;
        *matrix_at(z, row) = (float)((best + picking->shift) % SIZE);
    }
}

static void argmax(struct machine *machine, struct picking picking)
{
    RUN(machine, SUM, picking.x, .name = "argmax", .spoil = pick, .context = &picking);
}

static void wrong_picks(struct machine *machine, int run)
{
    argmax(machine, (struct picking){noisy_product(machine), run});
}

static void tied_picks(struct machine *machine, int run)
{
    struct matrix x = machine_data(machine, SIZE, SIZE, 0);
    *matrix_at(x, 0) = *matrix_at(x, 1) = 2;
    x = RUN(machine, SCALE, x, .t = 1, .spoil = set_first,
            .context = &(float){run == A ? 2.000001F : 1.999999F});
    argmax(machine, (struct picking){x, 0});
}

TEST(another_pick_is_excused_only_by_a_tie)
{
    g_autoptr(Comparison) wrong = compare_scene(wrong_picks, noisy);
    assert_finding(wrong->cause, "outputs", 1, 1);
    g_autoptr(Comparison) tied = compare_scene(tied_picks, noisy);
    assert_verdict(tied, "drift");
}

static void negated_in_another_shape(struct machine *machine, int run)
{
    struct matrix x = RUN(machine, COPY, machine_data(machine, SIZE, SIZE / 2, 0));
    if (run == A)
        RUN(machine, ADD, x, x, 1);
    else
        RUN(machine, SCALE, matrix_transposed(x), .t = -2);
}

TEST(equal_norms_do_not_make_other_ops_the_same)
{
    g_autoptr(Comparison) comparison =
        compare_scene(negated_in_another_shape, (struct machine_options){.ulps = 0});
    assert_finding(comparison->cause, "sequence", 1, 1);
}

static void extra_nan(struct machine *machine, int run)
{
    struct matrix x = noisy_product(machine);
    if (run == B)
        RUN(machine, SCALE, x, .t = NAN);
    RUN(machine, SUM, x);
}

TEST(a_result_that_only_java_reads_needs_a_counterpart)
{
    g_autoptr(Comparison) comparison = compare_scene(extra_nan, noisy);
    assert_finding(comparison->cause, "sequence", NO_OP, 1);
}

static void two_changes_in_a_loop(struct machine *machine, int run)
{
    struct matrix x = noisy_product(machine);
    for (int turn = 0; turn < 4; turn++) {
        machine->line = 2;
        RUN(machine, SCALE, x, .t = run == A ? 0.5F : 0.6F, .z = x);
        machine->line = 3;
        RUN(machine, ADD, x, machine_data(machine, SIZE, SIZE, 5 + turn + 9 * (turn == 2) * run), 1,
            x);
    }
}

TEST(each_cause_is_listed_once_with_its_count_even_behind_another)
{
    g_autoptr(Comparison) comparison = compare_scene(two_changes_in_a_loop, noisy);
    assert_int_equal(comparison->judgement.causes->len, 2);
    assert_finding(cause_at(comparison, 0)->finding, "args", 1, 1);
    assert_int_equal(cause_at(comparison, 0)->count, 4);
    assert_finding(cause_at(comparison, 1)->finding, "outside", 6, 6);
    assert_int_equal(cause_at(comparison, 1)->count, 1);
}

static void overwritten_then_used(struct machine *machine, int run)
{
    struct matrix weights =
        RUN(machine, GAUSSIAN, .t = (float)run + 1, .z = machine_zeros(machine, SIZE, SIZE));
    RUN(machine, COPY, machine_data(machine, SIZE, SIZE, 7), .z = weights);
    machine->line = LAST_LINE;
    RUN(machine, SUM, RUN(machine, SCALE, weights, .t = run == A ? 2 : 3));
}

TEST(a_cause_that_is_overwritten_before_use_comes_last)
{
    g_autoptr(Comparison) comparison = compare_scene(overwritten_then_used, noisy);
    assert_finding(cause_at(comparison, 0)->finding, "args", 2, 2);
    assert_finding(cause_at(comparison, 1)->finding, "args", 0, 0);
}

TEST(another_exit_status_comes_first_and_unreached_ops_are_no_cause)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = RUN(machine, SCALE, noisy_product(machine), .t = run == A ? 2 : 3);
        if (run == A)
            RUN(machine, SUM, x);
        machine_finish(machine);
    }
    g_free(sample_sql(machine_log(B), "UPDATE run SET exit_status = 1"));
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_int_equal(comparison->judgement.causes->len, 2);
    assert_finding(comparison->cause, "exit", 1, 1);
    assert_finding(comparison->lead, "args", 1, 1);
}

enum mistake { NO_MISTAKE, ELEMENT, OTHER_RESULT, OTHER_PART, TRANSPOSED, MISTAKES };

/* A large cause, and in B a mistake that is far smaller than its error. */
static void mistake_behind_cause(struct machine *machine, int run, enum mistake mistake)
{
    struct matrix x =
        RUN(machine, SCALE, machine_data(machine, SIZE, SIZE, 0), .t = run == A ? 9 : 0.001F);
    struct matrix less = RUN(machine, SCALE, x, .t = 0.5F);
    bool errs = run == B;
    if (mistake == ELEMENT && errs)
        *matrix_at(x, 0) += 0.01F;
    x = mistake == OTHER_PART             ? matrix_alternate(x, errs)
        : mistake == OTHER_RESULT && errs ? less
        : mistake == TRANSPOSED && errs   ? matrix_transposed(x)
                                          : x;
    machine->line = LAST_LINE;
    RUN(machine, RELU, x);
}

TEST(a_large_cause_hides_no_wrong_array_behind_it)
{
    for (int summaries = 0; summaries < 2; summaries++) {
        for (enum mistake mistake = NO_MISTAKE; mistake < MISTAKES; mistake++) {
            for (int run = A; run < RUNS; run++) {
                struct machine *machine =
                    machine_new(run, (struct machine_options){.summaries = summaries});
                mistake_behind_cause(machine, run, mistake);
                machine_finish(machine);
            }
            g_autoptr(Comparison) comparison = machine_compare(NULL);
            assert_int_equal(comparison->judgement.causes->len, mistake ? 2 : 1);
            if (mistake)
                assert_finding(cause_at(comparison, 1)->finding,
                               mistake == OTHER_RESULT ? "source" : "outside", 2, 2);
        }
    }
}

static void two_more_ops(struct machine *machine, int run)
{
    struct matrix x = noisy_product(machine);
    RUN(machine, SUM, run == A ? x : RUN(machine, RELU, RUN(machine, SCALE, x, .t = 2)));
}

TEST(each_op_of_an_added_chain_has_to_be_accepted)
{
    const char *const files[] = {"[x]\nkind=sequence\nop=mul_scalar",
                                 "[x]\nkind=sequence\nop=mul_scalar;relu"};
    for (int both = 0; both < 2; both++) {
        g_autoptr(Comparison) comparison = compare_scene(two_more_ops, noisy);
        assert_true(g_file_set_contents("accepted.ini", files[both], -1, NULL));
        comparison_accept(comparison, accept_file_read("accepted.ini", NULL));
        assert_verdict(comparison, both ? "accepted" : "different");
    }
}

static void swapped_sum(struct machine *machine, int run)
{
    struct matrix terms[] = {noisy_product(machine), machine_data(machine, SIZE, SIZE, 2)};
    RUN(machine, ADD, terms[run], terms[!run], 1);
}

static void swapped_sum_in_place(struct machine *machine, int run)
{
    struct matrix terms[] = {noisy_product(machine), machine_data(machine, SIZE, SIZE, 2)};
    RUN(machine, ADD, terms[run], terms[!run], 1, terms[run]);
}

TEST(terms_may_change_places_unless_one_is_overwritten)
{
    g_autoptr(Comparison) apart = compare_scene(swapped_sum, noisy);
    assert_verdict(apart, "noise");
    g_autoptr(Comparison) in_place = compare_scene(swapped_sum_in_place, noisy);
    assert_verdict(in_place, "different");
}

static struct matrix number(struct machine *machine, float value)
{
    struct matrix matrix = machine_zeros(machine, 1, 1);
    *matrix_at(matrix, 0) = value;
    return matrix;
}

static void idle_number(struct machine *machine, int run)
{
    RUN(machine, RELU_BP, number(machine, -1), number(machine, run == A ? 100 : 200));
}

static void used_number(struct machine *machine, int run)
{
    RUN(machine, RELU_BP, number(machine, 1), number(machine, run == A ? 100 : 200));
}

TEST(another_scalar_operand_is_a_cause_only_if_it_changes_the_result)
{
    g_autoptr(Comparison) idle = compare_scene(idle_number, noisy);
    assert_verdict(idle, "noise");
    g_autoptr(Comparison) used = compare_scene(used_number, noisy);
    assert_finding(used->cause, "outside", 0, 0);
}

static void other_schedule(struct machine *machine, int run)
{
    struct matrix x = machine_data(machine, SIZE, SIZE, 0);
    RUN(machine, SCALE, x, .t = 1, .spoil = multiply,
        .context = &(float){run == A ? 1 : 1.000001F});
    for (int turn = 1; turn <= 4; turn++)
        RUN(machine, SCALE, x,
            .t = (1 + (float)run * 1e-6F * powf(3, (float)turn)) * 100 / 7 / (float)turn);
}

TEST(a_number_that_noise_may_explain_is_no_excuse_for_the_next)
{
    g_autoptr(Comparison) comparison =
        compare_scene(other_schedule, (struct machine_options){.ulps = 0});
    assert_finding(comparison->cause, "args", 2, 2);
}

static void nudge_some(struct matrix z, void *run)
{
    for (int i = 0; *(int *)run == B && i < matrix_length(z); i += SIZE)
        *matrix_at(z, i) = nextafterf(*matrix_at(z, i), INFINITY);
}

/* Java reads a result in which few elements differ, and works on its first half. */
static void sparse_noise_through_java(struct machine *machine, int run)
{
    struct matrix x = RUN(machine, SCALE, machine_data(machine, SIZE, SIZE, 0), .t = 2,
                          .spoil = nudge_some, .context = &run);
    struct matrix half = machine_zeros(machine, SIZE / 2, SIZE);
    for (int i = 0; i < matrix_length(half); i++)
        *matrix_at(half, i) = 3 * *matrix_at(x, i);
    RUN(machine, RELU, half);
}

TEST(what_java_works_out_from_sparse_noise_is_noise)
{
    g_autoptr(Comparison) comparison =
        compare_scene(sparse_noise_through_java, (struct machine_options){.ulps = 0});
    assert_verdict(comparison, "noise");
}

/* So large an offset widens the bound on rounding, as a half type does. */
static void detour_that_misses(struct machine *machine, int run)
{
    struct matrix x = machine_data(machine, SIZE, SIZE, 0),
                  offset = machine_zeros(machine, SIZE, SIZE);
    for (int i = 0; i < matrix_length(offset); i++)
        *matrix_at(offset, i) = 3e4F;
    RUN(machine, SUM,
        run == A ? RUN(machine, SCALE, x, .t = 1.05F)
                 : RUN(machine, ADD, RUN(machine, ADD, x, offset, 1), offset, -1));
}

TEST(other_ops_whose_results_are_far_apart_are_no_rounding)
{
    g_autoptr(Comparison) comparison =
        compare_scene(detour_that_misses, (struct machine_options){.ulps = 0});
    assert_verdict(comparison, "different");
}

static void loss_for_its_shape(struct machine *machine, int run)
{
    struct matrix x = noisy_product(machine), gradient = machine_data(machine, SIZE, 1, 2);
    if (run == A)
        gradient = RUN(machine, RELU_BP, RUN(machine, SUM, x), gradient, -INFINITY,
                       .name = "reduce_sum_bp");
    RUN(machine, MATMUL, x, gradient, 1);
}

TEST(between_releases_a_result_that_lends_only_its_shape_needs_no_counterpart)
{
    g_autoptr(Comparison) within = compare_scene(loss_for_its_shape, noisy);
    assert_verdict(within, "different");
    g_clear_pointer(&within, comparison_free);
    g_free(sample_sql(machine_log(B), "UPDATE process SET release = 'another'"));
    g_autoptr(Comparison) between = machine_compare(NULL);
    assert_verdict(between, "noise");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(another_argument_is_a_cause_however_far_the_runs_have_drifted),
        folder_test(another_argument_is_a_cause_however_small),
        folder_test(noise_excuses_no_array_that_does_not_descend_from_it),
        folder_test(an_op_that_may_flip_is_not_excused_by_its_name),
        folder_test(another_pick_is_excused_only_by_a_tie),
        folder_test(equal_norms_do_not_make_other_ops_the_same),
        folder_test(a_result_that_only_java_reads_needs_a_counterpart),
        folder_test(each_cause_is_listed_once_with_its_count_even_behind_another),
        folder_test(a_cause_that_is_overwritten_before_use_comes_last),
        folder_test(another_exit_status_comes_first_and_unreached_ops_are_no_cause),
        folder_test(a_large_cause_hides_no_wrong_array_behind_it),
        folder_test(each_op_of_an_added_chain_has_to_be_accepted),
        folder_test(terms_may_change_places_unless_one_is_overwritten),
        folder_test(another_scalar_operand_is_a_cause_only_if_it_changes_the_result),
        folder_test(a_number_that_noise_may_explain_is_no_excuse_for_the_next),
        folder_test(what_java_works_out_from_sparse_noise_is_noise),
        folder_test(other_ops_whose_results_are_far_apart_are_no_rounding),
        folder_test(between_releases_a_result_that_lends_only_its_shape_needs_no_counterpart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
