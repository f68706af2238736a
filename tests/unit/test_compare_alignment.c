/* Two runs that come to their results by other ops, in another order, or on other threads. */
#include "analysis/compare/passes.h"
#include "analysis/ops/overlap.h"
#include "tests/unit/machine.h"

enum { SIZE = 8, STEPS = 5, ULPS = 2 };

static const struct machine_options exact = {0}, noisy = {.ulps = ULPS};

/* Three ops. */
static struct matrix layer(struct machine *machine, struct matrix x, guint32 seed)
{
    struct matrix product = RUN(machine, MATMUL, x, machine_data(machine, SIZE, SIZE, seed), 0.6F);
    return RUN(machine, SCALE, RUN(machine, ADD, product, x, 1), .t = 0.7F);
}

static struct matrix layers(struct machine *machine, int count, guint32 seed)
{
    struct matrix x = machine_data(machine, SIZE, SIZE, seed);
    for (int i = 1; i <= count; i++)
        x = layer(machine, x, seed + i);
    return x;
}

/* A updates the weights in two ops, and B in one. */
static struct comparison *compare_updates(float fused_rate)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix weights = machine_data(machine, SIZE, SIZE, 0);
        for (int step = 1; step <= STEPS; step++) {
            struct matrix gradient =
                RUN(machine, MATMUL, weights, machine_data(machine, SIZE, SIZE, step), 1);
            if (run == A)
                RUN(machine, ADD, weights, RUN(machine, SCALE, gradient, .t = 0.1F), 1, weights);
            else
                RUN(machine, ADD, weights, gradient, fused_rate, weights, "axpy");
        }
        RUN(machine, SUM, weights);
        machine_finish(machine);
    }
    return machine_compare(NULL);
}

TEST(fused_ops_that_meet_again_are_noise_and_reported_once)
{
    g_autoptr(Comparison) comparison = compare_updates(0.1F);
    assert_verdict(comparison, "noise");
    assert_finding(comparison->judgement.first_structure, "sequence", 1, 1);
    assert_int_equal(comparison->overview->restructurings->len, 1);
    assert_int_equal(
        g_array_index(comparison->overview->restructurings, struct restructuring, 0).count, STEPS);
}

TEST(fused_ops_that_do_not_meet_again_are_the_cause)
{
    g_autoptr(Comparison) comparison = compare_updates(0.11F);
    assert_verdict(comparison, "different");
    assert_finding(comparison->cause, "sequence", 1, 1);
}

TEST(a_renamed_op_is_no_difference)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = layers(machine, 1, 0);
        layer(machine, RUN(machine, MATMUL, x, x, 1, .name = run == A ? "mmul" : "matmul"), 9);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_verdict(comparison, "noise");
    assert_finding(comparison->judgement.first_structure, "sequence", 3, 3);
    assert_int_equal(comparison->judgement.pairs, 6);
}

/* Each run does an op of its own on one matrix, and before it one whose values are not kept. */
static struct comparison *compare_other_ops(bool last_has_values)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, exact);
        struct matrix x = layers(machine, 1, 0);
        machine->options.no_values = true;
        RUN(machine, SUM, x, .name = run == A ? "sum" : "total");
        machine->options.no_values = !last_has_values;
        RUN(machine, run == A ? RELU : SCALE, x, .t = 0.5F);
        machine_finish(machine);
    }
    return machine_compare(NULL);
}

TEST(other_ops_are_blamed_only_for_results_that_were_kept)
{
    g_autoptr(Comparison) unseen = compare_other_ops(false);
    assert_verdict(unseen, "incomplete");
    g_autoptr(Comparison) seen = compare_other_ops(true);
    assert_verdict(seen, "different");
    assert_finding(seen->cause, "sequence", 4, 4);
}

TEST(reordered_ops_are_identical)
{
    static const enum kernel orders[RUNS][4] = {{SCALE, RELU, SUM, COPY}, {COPY, SUM, SCALE, RELU}};
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, exact);
        struct matrix x = layers(machine, 1, 0);
        for (int i = 0; i < 4; i++)
            RUN(machine, orders[run][i], x, .t = 0.25F);
        layer(machine, x, 9);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_verdict(comparison, "identical");
    assert_int_equal(comparison->judgement.pairs, 10);
    assert_int_equal(comparison->judgement.first_structure.kind, FINDING_SEQUENCE);
}

TEST(ops_of_one_name_and_shape_are_identical_in_any_order)
{
    enum { OPS = 6, ORDERS = 40 };
    for (guint32 seed = 0; seed < ORDERS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        int order[OPS] = {1, 2, 3, 4, 5, 6};
        for (int run = A; run < RUNS; run++) {
            struct machine *machine = machine_new(run, exact);
            struct matrix x = layers(machine, 1, 0);
            for (int i = 0; i < OPS; i++) {
                int other = g_rand_int_range(random, i, OPS), next = order[other];
                order[other] = order[i];
                order[i] = next;
                RUN(machine, SCALE, x, .t = (float)next);
            }
            layer(machine, x, 9);
            machine_finish(machine);
        }
        g_autoptr(Comparison) comparison = machine_compare(NULL);
        assert_verdict(comparison, "identical");
    }
}

TEST(other_strides_and_lines_are_identical)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, (struct machine_options){.column_major = run});
        machine->line = machine->library_line = 10 + run;
        layers(machine, STEPS, 0);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_verdict(comparison, "identical");
}

/* B does `extra` layers of other work between two layers that both runs have. */
static struct comparison *compare_with_insertion(int extra, bool copies)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        struct matrix x = layers(machine, 2, 0);
        for (int i = 0; run == B && i < extra; i++)
            layers(machine, 1, 100 + 2 * i);
        if (run == B && copies)
            x = RUN(machine, COPY, x);
        layer(machine, layer(machine, x, 8), 9);
        machine_finish(machine);
    }
    return machine_compare(NULL);
}

TEST(an_extra_op_that_changes_nothing_is_noise)
{
    g_autoptr(Comparison) comparison = compare_with_insertion(0, true);
    assert_verdict(comparison, "noise");
    assert_finding(comparison->judgement.first_structure, "sequence", NO_OP, 6);
}

TEST(a_long_inserted_stretch_is_stepped_over)
{
    g_autoptr(Comparison) comparison = compare_with_insertion(200, false);
    assert_verdict(comparison, "different");
    assert_int_equal(comparison->judgement.causes->len, 1);
    assert_finding(comparison->cause, "sequence", NO_OP, 6);
    assert_finding(comparison->judgement.first_structure, "sequence", NO_OP, 6);
    assert_int_equal(comparison->judgement.pairs, 12);
    assert_int_equal(comparison->overview->restructurings->len, 1);
}

TEST(extra_steps_at_the_end_are_a_difference)
{
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, noisy);
        layers(machine, STEPS + 2 * run, 0);
        machine_finish(machine);
    }
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    assert_verdict(comparison, "different");
    assert_finding(comparison->cause, "sequence", NO_OP, 3 * STEPS);
}

enum { WORKERS = 4, FAULTY_WORKER = 1 };

/* Workers take turns. In B they have other names, start in reverse, and share out two processes. */
static struct comparison *compare_workers(struct machine_options options, float b_scale)
{
    static const struct process other = {.id = 2,
                                         .pid = 4800,
                                         .host = "box",
                                         .command = "java Worker",
                                         .release = "M2.1",
                                         .jdk = "17"};
    static const char *const names[WORKERS] = {"pool-1", "pool-2", "pool-3", "pool-4"};
    for (int run = A; run < RUNS; run++) {
        struct machine *machine = machine_new(run, options);
        log_writer_add_process(machine->writer, &other);
        struct thread threads[WORKERS];
        struct matrix x[WORKERS];
        for (int i = 0; i < WORKERS; i++) {
            bool elsewhere = run == A ? i == 0 : i % 2;
            threads[i] = (struct thread){2 + i, elsewhere ? &other : &sample_process, 5000 + i,
                                         names[(i + run) % WORKERS]};
            log_writer_add_thread(machine->writer, &threads[i]);
            x[i] = machine_data(machine, SIZE, SIZE, i);
        }
        for (int turn = 0; turn < 3 * WORKERS; turn++) {
            int i = run == A ? turn % WORKERS : WORKERS - 1 - turn % WORKERS;
            bool faulty = run == B && i == FAULTY_WORKER && turn / WORKERS == 1;
            machine->thread = &threads[i];
            x[i] = RUN(machine, SCALE, layer(machine, x[i], 9), .t = faulty ? b_scale : 1);
        }
        machine_finish(machine);
    }
    return machine_compare(NULL);
}

TEST(threads_pair_by_their_work)
{
    g_autoptr(Comparison) same = compare_workers(exact, 1);
    assert_verdict(same, "identical");
    g_autoptr(Comparison) near = compare_workers(noisy, 1);
    assert_verdict(near, "noise");
    assert_int_equal(near->overview->restructurings->len, 0);
    g_autoptr(Comparison) faulty = compare_workers(noisy, 2);
    assert_finding(faulty->cause, "args", 23, 27);
}

TEST(the_pass_through_the_users_line_is_counted)
{
    enum { INNER = 3 };
    struct machine *machine = machine_new(A, exact);
    struct matrix x = machine_data(machine, SIZE, SIZE, 0);
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(int));
    for (int pass = 1; pass <= STEPS; pass++) {
        machine->line = 20;
        /* Set-up that only the first pass does, then an op, an inner loop, and another op. */
        for (int place = pass == 1 ? 0 : 1; place < INNER + 3; place++) {
            machine->library_line = place < 2 ? place : place < INNER + 2 ? 2 : 3;
            RUN(machine, COPY, x);
            g_array_append_val(expected, pass);
        }
        machine->line = 21;
        RUN(machine, SUM, x);
        g_array_append_val(expected, pass);
    }
    machine_finish(machine);
    machine_finish(machine_new(B, exact));
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    for (guint id = 0; id < expected->len; id++) {
        g_autoptr(Op) op = log_reader_op(comparison->runs[A]->reader, id);
        assert_int_equal(passes_number(comparison->passes[A], op),
                         g_array_index(expected, int, id));
    }
}

static bool overlap(struct matrix first, struct matrix second)
{
    struct layout layouts[2];
    struct array a = matrix_array(first, &layouts[0]), b = matrix_array(second, &layouts[1]);
    assert_int_equal(view_overlap(&a, &b), view_overlap(&b, &a));
    return view_overlap(&a, &b);
}

TEST(views_overlap_only_if_they_share_an_element)
{
    const struct matrix whole = {NULL, 4096, sizeof(float) * SIZE * SIZE, 0, SIZE, SIZE, SIZE, 1};
    struct matrix even = matrix_alternate(whole, 0), odd = matrix_alternate(whole, 1);
    struct matrix odd_rows = matrix_alternate(matrix_transposed(whole), 1);
    struct matrix reversed_odd = odd, elsewhere = whole, empty = whole;
    reversed_odd.offset = SIZE - 1;
    reversed_odd.column_stride = -2;
    elsewhere.address += whole.bytes;
    empty.rows = 0;

    assert_false(overlap(even, odd));
    assert_false(overlap(even, matrix_transposed(odd)));
    assert_false(overlap(even, reversed_odd));
    assert_false(overlap(matrix_alternate(even, 0), matrix_alternate(even, 1)));
    assert_false(overlap(whole, elsewhere));
    assert_false(overlap(whole, empty));
    assert_true(overlap(whole, odd));
    assert_true(overlap(odd, reversed_odd));
    assert_true(overlap(even, odd_rows));
    assert_true(overlap(even, matrix_alternate(even, 1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(fused_ops_that_meet_again_are_noise_and_reported_once),
        folder_test(fused_ops_that_do_not_meet_again_are_the_cause),
        folder_test(a_renamed_op_is_no_difference),
        folder_test(other_ops_are_blamed_only_for_results_that_were_kept),
        folder_test(reordered_ops_are_identical),
        folder_test(ops_of_one_name_and_shape_are_identical_in_any_order),
        folder_test(other_strides_and_lines_are_identical),
        folder_test(an_extra_op_that_changes_nothing_is_noise),
        folder_test(a_long_inserted_stretch_is_stepped_over),
        folder_test(extra_steps_at_the_end_are_a_difference),
        folder_test(threads_pair_by_their_work),
        folder_test(the_pass_through_the_users_line_is_counted),
        folder_test(views_overlap_only_if_they_share_an_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
