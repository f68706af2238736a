/* Where the last op's input came from. */
#include "analysis/ops/dataflow.h"
#include "tests/unit/machine.h"

enum { SIZE = 8 };

static struct machine *start(void)
{
    return machine_new(A, (struct machine_options){.ulps = 0});
}

static struct matrix made_by_op(struct machine *machine, guint32 seed)
{
    return RUN(machine, SCALE, machine_data(machine, SIZE, SIZE, seed), .t = 3);
}

static struct matrix copied_by_java(struct machine *machine, struct matrix original)
{
    struct matrix copy = machine_zeros(machine, original.rows, original.columns);
    for (int i = 0; i < matrix_length(copy); i++)
        *matrix_at(copy, i) = *matrix_at(original, i);
    return copy;
}

/* Ends the run with an op that reads the matrix. `expected` has an op and a relation for each. */
static void check_sources(struct machine *machine, struct matrix input, const char *expected)
{
    static const char *const relations[] = {"same", "part", "copy", "changed"};
    RUN(machine, SUM, input);
    machine_finish(machine);
    g_autoptr(LogReader) reader = sample_reader(machine_log(A));
    g_autoptr(Dataflow) flow = dataflow_for_reader(reader);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    for (struct op *op; (op = log_reader_next(reader)); op_free(op)) {
        dataflow_read(flow, op, 0, g_array_set_size(sources, 0));
        dataflow_write(flow, op);
    }
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < sources->len; i++) {
        const struct source *source = &g_array_index(sources, struct source, i);
        g_string_append_printf(found, "%s%d %s", i ? ", " : "", (int)source->op,
                               relations[source->relation]);
    }
    assert_string_equal(found->str, expected);
}

TEST(an_array_from_java_has_no_source)
{
    struct machine *machine = start();
    made_by_op(machine, 0);
    check_sources(machine, machine_data(machine, SIZE, SIZE, 1), "");
}

TEST(a_transposed_view_has_the_last_writer)
{
    struct machine *machine = start();
    struct matrix x = made_by_op(machine, 0);
    RUN(machine, RELU, x, .z = x);
    check_sources(machine, matrix_transposed(x), "1 same");
}

TEST(interleaved_views_keep_their_own_writers)
{
    for (int whole = 0; whole < 2; whole++) {
        struct machine *machine = start();
        struct matrix x = made_by_op(machine, 0), odd = matrix_alternate(x, 1);
        RUN(machine, RELU, odd, .z = odd);
        check_sources(machine, whole ? x : matrix_alternate(x, 0),
                      whole ? "1 part, 0 part" : "0 part");
    }
}

TEST(a_copy_by_java_is_followed_in_any_order_of_its_elements)
{
    for (int transposed = 0; transposed < 2; transposed++) {
        struct machine *machine = start();
        struct matrix x = made_by_op(machine, 0);
        made_by_op(machine, 1);
        check_sources(machine, copied_by_java(machine, transposed ? matrix_transposed(x) : x),
                      "0 copy");
    }
}

TEST(zeros_are_nobodys_copy)
{
    struct machine *machine = start();
    RUN(machine, SCALE, machine_data(machine, SIZE, SIZE, 0), .t = 0);
    check_sources(machine, machine_zeros(machine, SIZE, SIZE), "");
}

TEST(a_change_by_java_is_seen)
{
    struct machine *machine = start();
    struct matrix x = made_by_op(machine, 0);
    *matrix_at(x, 5) += 1;
    check_sources(machine, x, "0 changed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(an_array_from_java_has_no_source),
        folder_test(a_transposed_view_has_the_last_writer),
        folder_test(interleaved_views_keep_their_own_writers),
        folder_test(a_copy_by_java_is_followed_in_any_order_of_its_elements),
        folder_test(zeros_are_nobodys_copy),
        folder_test(a_change_by_java_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
