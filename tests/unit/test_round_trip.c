/* What a writer is given, a reader and plain SQL get back. */
#include "tests/unit/sample_log.h"

#include <math.h>

static const char path[] = "log.db";

static struct elements bytes(const uint8_t *data, size_t size)
{
    return (struct elements){dtype_named("uint8"), size, data, size};
}

/* The next op's output has these values; or only their hash, if they were not `kept`. */
static void assert_next_output(struct log_reader *reader, struct elements expected, bool kept)
{
    g_autoptr(Op) op = log_reader_next(reader);
    assert_non_null(op);
    struct content content;
    assert_true(log_reader_content(reader, op->arrays[OUTPUTS], &content));
    struct hash hash = hash_of(&expected);
    assert_true(hash_equal(&content.hash, &hash));

    struct elements elements;
    g_autofree void *values = log_reader_values(reader, op->arrays[OUTPUTS], &elements);
    assert_true(log_reader_check(reader, NULL));
    assert_int_equal(values != NULL, kept);
    if (!kept)
        return;
    assert_ptr_equal(elements.dtype, expected.dtype);
    assert_int_equal(elements.bytes, expected.bytes);
    assert_memory_equal(elements.data, expected.data, expected.bytes);
}

static struct stack *add_stack(struct log_writer *writer)
{
    const struct frame frames[] = {
        {g_intern_string("org.nd4j.Cpu"), g_intern_string("exec"), NULL, LINE_NATIVE},
        {g_intern_string("app.Made"), g_intern_string("run"), NULL, LINE_UNKNOWN},
        {g_intern_string("app.Lib"), g_intern_string("f"), g_intern_string("Lib.java"), -1},
        {g_intern_string("app.Demo"), g_intern_string("main"), g_intern_string("Demo.java"), 12},
    };
    const struct native_frame native[] = {
        {g_intern_string("execCustomOp2"), g_intern_string("libnd4jcpu.so")},
        {g_intern_string("Java_exec"), g_intern_string("libjnind4jcpu.so")},
    };
    struct stack *stack = stack_new();
    g_array_append_vals(stack->frames, frames, G_N_ELEMENTS(frames));
    g_array_append_vals(stack->native, native, G_N_ELEMENTS(native));
    stack->id = 1;
    stack->site = 3;
    stack->cut = g_intern_string("too deep");
    log_writer_add_stack(writer, stack);
    return stack;
}

TEST(the_run_comes_back_with_its_losses_added_up)
{
    struct log_writer *writer = sample_writer(path, &(struct log_options){.started_ns = 1234});
    log_writer_add_setting(writer, &(struct setting){WHOLE_RUN, "cpu", "fast"});
    log_writer_add_loss(writer, &(struct loss){LOSS_OPS, "the ring was full", 2, 0});
    log_writer_add_loss(writer, &(struct loss){LOSS_OPS, "the ring was full", 3, 9});
    assert_true(log_writer_finish(writer, ENDING_STOPPED, NO_EXIT_STATUS, NULL));
    log_writer_free(writer);

    g_autoptr(LogReader) reader = sample_reader(path);
    const struct run *run = log_reader_run(reader);
    assert_int_equal(run->started_ns, 1234);
    assert_int_equal(run->ending, ENDING_STOPPED);
    assert_int_equal(run->exit_status, NO_EXIT_STATUS);
    const struct process *process = run->processes->pdata[0];
    assert_text(
        g_strjoin("|", process->host, process->command, process->release, process->jdk, NULL),
        "box|java Demo|M2.1|17");
    const struct setting *setting = &g_array_index(run->environment, struct setting, 0);
    assert_int_equal(setting->process, WHOLE_RUN);
    assert_text(g_strjoin("=", setting->name, setting->value, NULL), "cpu=fast");
    assert_int_equal(run->losses->len, 1);
    assert_int_equal(g_array_index(run->losses, struct loss, 0).count, 5);
    assert_int_equal(g_array_index(run->losses, struct loss, 0).op, 0);
}

TEST(an_op_comes_back_whole)
{
    struct log_writer *writer = sample_writer(path, NULL);
    struct stack *stack = add_stack(writer);
    g_autoptr(Op) op = sample_op(7, "matmul");
    op->stack = stack;
    op->status = OP_FAILED;
    op->error = g_strdup("bad shapes");
    op->partial = op->has_rng = true;
    op->rng[0] = INT64_MIN;
    op->start_ns = 100;
    op->duration_ns = 20;
    op->cpu_ns = 0;
    struct elements t = ELEMENTS("float64", double, -0.0, NAN), argument;
    op_add_argument(op, "t", &t);
    op_add_argument(op, "i", &(struct elements){.dtype = dtype_named("int64")});
    log_writer_add_op(writer, op, false);
    sample_finish(writer);

    g_autoptr(LogReader) reader = sample_reader(path);
    g_autoptr(Op) got = log_reader_next(reader);
    assert_int_equal(got->id, 7);
    assert_text(g_strjoin("|", got->name, got->entry, got->error, got->thread->name, NULL),
                "matmul|execCustomOp2|bad shapes|main");
    assert_int_equal(got->thread->tid, 4712);
    assert_int_equal(got->thread->process->pid, 4711);
    assert_int_equal(got->status, OP_FAILED);
    assert_true(got->partial && got->has_rng);
    assert_memory_equal(got->rng, op->rng, sizeof op->rng);
    assert_true(got->start_ns == 100 && got->duration_ns == 20 && got->cpu_ns == 0);
    assert_true(op_argument(got, "t", &argument));
    assert_int_equal(argument.length, 2);
    assert_memory_equal(argument.data, t.data, t.bytes);
    assert_true(op_argument(got, "i", &argument));
    assert_int_equal(argument.length, 0);
    assert_false(op_argument(got, "b", &argument));
    assert_true(stack_equal(got->stack, stack));
    assert_text(frame_text(stack_site(got->stack)), "app.Demo.main(Demo.java:12)");
    assert_null(stack_caller(got->stack));
    assert_null(log_reader_next(reader));
    stack_free(stack);
}

TEST(views_and_missing_arrays_keep_their_places)
{
    struct log_writer *writer = sample_writer(path, NULL);
    struct layout layout = {.dtype = dtype_named("int8"),
                            .length = 6,
                            .order = 'f',
                            .rank = 2,
                            .shape = {2, 3},
                            .strides = {-1, 1LL << 40}};
    struct array view = {
        log_writer_layout(writer, &layout), 0, MISSING_OMITTED, UINT64_MAX, 64, 8, NULL, 0};
    g_autoptr(Op) op = sample_op(0, "add");
    op_add_array(op, INPUTS, &(struct array){.missing = MISSING_ABSENT});
    op_add_array(op, INPUTS, &view);
    log_writer_add_op(writer, op, false);
    sample_finish(writer);

    g_autoptr(LogReader) reader = sample_reader(path);
    g_autoptr(Op) got = log_reader_next(reader);
    assert_true(got->counts[INPUTS] == 2 && got->counts[OUTPUTS] == 0);
    const struct array *absent = &got->arrays[INPUTS][0], *array = &got->arrays[INPUTS][1];
    assert_true(absent->missing == MISSING_ABSENT && !absent->layout);
    assert_int_equal(array->missing, MISSING_OMITTED);
    assert_true(array->buffer == UINT64_MAX && array->buffer_bytes == 64 && array->start == 8);
    assert_true(layout_same_shape(array->layout, &layout));
    assert_memory_equal(array->layout->strides, layout.strides, sizeof layout.strides);
    assert_int_equal(array->layout->order, 'f');
    assert_false(log_reader_content(reader, array, &(struct content){0}));
}

TEST(an_op_stored_again_replaces_itself)
{
    struct log_writer *writer = sample_writer(path, NULL);
    g_autoptr(Op) op = sample_op(0, "slow");
    op->status = OP_UNFINISHED;
    log_writer_add_op(writer, op, false);
    assert_true(log_writer_commit(writer, NULL));
    assert_text(sample_sql(path, "SELECT status, duration_ns FROM op"), "3|");

    op->status = OP_OK;
    op->duration_ns = 5;
    log_writer_add_op(writer, op, true);
    assert_int_equal(log_writer_totals(writer).ops, 1);
    sample_finish(writer);
    assert_text(sample_sql(path, "SELECT status, duration_ns FROM op"), "0|5");
}

TEST(a_scan_includes_both_ends)
{
    struct log_writer *writer = sample_writer(path, NULL);
    for (int32_t id = 5; id >= 0; id--)
        sample_add(writer, id, ELEMENTS("int32", int32_t, id));
    sample_finish(writer);

    g_autoptr(LogReader) reader = sample_reader(path);
    log_reader_scan(reader, 2, 4);
    for (int32_t id = 2; id <= 4; id++)
        assert_next_output(reader, ELEMENTS("int32", int32_t, id), true);
    assert_null(log_reader_next(reader));
}

TEST(values_of_any_size_come_back_from_their_chunks)
{
    enum { CHUNK = 65280, MOST = 3 * CHUNK + 1 };
    const size_t sizes[] = {0, 1, CHUNK, 0, MOST, 2};
    g_autofree uint8_t *data = g_malloc(MOST);
    for (size_t i = 0; i < MOST; i++)
        data[i] = i % 251;
    struct log_writer *writer = sample_writer(path, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        sample_add(writer, (int64_t)i, bytes(data, sizes[i]));
        assert_true(log_writer_commit(writer, NULL));
    }
    sample_finish(writer);

    assert_text(sample_sql(path, "SELECT length(data) FROM chunk"),
                "3\n65280\n65280\n65280\n65280\n1");
    g_autoptr(LogReader) reader = sample_reader(path);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        assert_next_output(reader, bytes(data, sizes[i]), true);
}

TEST(equal_content_is_stored_once_for_each_type)
{
    struct log_writer *writer = sample_writer(path, NULL);
    sample_add(writer, 0, ELEMENTS("float32", float, 1));
    sample_add(writer, 1, ELEMENTS("float32", float, 1));
    sample_add(writer, 2, ELEMENTS("int32", int32_t, 0x3f800000));
    assert_int_equal(log_writer_totals(writer).value_bytes, 8);
    sample_finish(writer);
    assert_text(sample_sql(path, "SELECT max FROM content"), "1.0\n1065353216.0");
    assert_text(sample_sql(path, "SELECT layout, content FROM operand"), "1|1\n1|1\n2|2");
}

TEST(past_the_budget_only_tiny_arrays_keep_values)
{
    const struct {
        size_t size;
        bool kept;
    } arrays[] = {{1000, true}, {2000, true}, {257, false}, {256, true}, {1000, true}};
    const uint8_t zeros[2000] = {0};
    struct log_writer *writer = sample_writer(
        path, &(struct log_options){.keep_values = true, .budget = 3000, .keep = KEEP_FIRST});
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        sample_add(writer, (int64_t)i, bytes(zeros, arrays[i].size));
        assert_int_equal(log_writer_totals(writer).over_budget, i >= 2);
    }
    sample_finish(writer);

    g_autoptr(LogReader) reader = sample_reader(path);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        assert_next_output(reader, bytes(zeros, arrays[i].size), arrays[i].kept);
}

TEST(summaries_are_kept_without_values)
{
    struct elements elements = ELEMENTS("float32", float, 3, NAN, -4, INFINITY, INFINITY);
    struct log_writer *writer = sample_writer(path, &(struct log_options){.budget = INT64_MAX});
    sample_add(writer, 0, elements);
    sample_add(writer, 1, elements);
    sample_finish(writer);

    g_autoptr(LogReader) reader = sample_reader(path);
    assert_next_output(reader, elements, false);
    g_autoptr(Op) op = log_reader_next(reader);
    struct content content;
    assert_true(log_reader_content(reader, op->arrays[OUTPUTS], &content));
    const struct summary *got = &content.summary;
    assert_true(got->has_numbers && got->nan == 1 && got->inf == 2);
    assert_true(got->min == -4 && got->max == 3 && got->mean == -0.5 && got->l2 == 5);
    assert_same_double(summary_distance(got, &(struct summary){0}), 5);
}

TEST(the_event_view_shows_arrays_stack_and_source)
{
    struct log_writer *writer = sample_writer(path, NULL);
    struct stack *stack = add_stack(writer);
    g_autoptr(Op) op = sample_op(0, "add");
    op->stack = stack;
    struct array x = sample_vector(writer, ELEMENTS("float32", float, 3, NAN, 4));
    struct array z = sample_vector(writer, ELEMENTS("float64", double, 0x1.8p1023, -0x1.8p1023));
    op_add_array(op, INPUTS, &x);
    op_add_array(op, INPUTS, &(struct array){.missing = MISSING_ABSENT});
    op_add_array(op, OUTPUTS, &z);
    log_writer_add_op(writer, op, false);
    sample_finish(writer);
    stack_free(stack);

    assert_text(sample_sql(path, "SELECT id, opName, json_remove(inputs ->> 0, '$.hash'),"
                                 " json_array_length(inputs), outputs ->> '$[0].l2'"
                                 " FROM OpLogEvent"),
                "0|add|{\"dtype\":\"float32\",\"shape\":[3],\"nan\":1,\"inf\":0,"
                "\"min\":3.0,\"max\":4.0,\"mean\":3.5,\"l2\":5.0}|2|Infinity");
    assert_text(sample_sql(path, "SELECT stackTrace FROM OpLogEvent"),
                "org.nd4j.Cpu.exec(Native Method)\napp.Made.run(Unknown Source)\n"
                "app.Lib.f(Lib.java)\napp.Demo.main(Demo.java:12)\n... cut: too deep");
    assert_text(sample_sql(path,
                           "INSERT INTO source_file VALUES (1, 'D', 'app', 'D', 'Demo', 0, 0, '');"
                           "INSERT INTO source_line VALUES (1, 12, '  a.add(b);');"
                           "INSERT INTO frame_source SELECT id, 1 FROM frame WHERE line = 12;"
                           "SELECT sourceCodeLine FROM OpLogEvent"),
                "a.add(b);");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_run_comes_back_with_its_losses_added_up),
        folder_test(an_op_comes_back_whole),
        folder_test(views_and_missing_arrays_keep_their_places),
        folder_test(an_op_stored_again_replaces_itself),
        folder_test(a_scan_includes_both_ends),
        folder_test(values_of_any_size_come_back_from_their_chunks),
        folder_test(equal_content_is_stored_once_for_each_type),
        folder_test(past_the_budget_only_tiny_arrays_keep_values),
        folder_test(summaries_are_kept_without_values),
        folder_test(the_event_view_shows_arrays_stack_and_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
