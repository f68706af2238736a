#include "reports/export/export.h"
#include "reports/export/java/call.h"
#include "reports/export/java/text.h"
#include "tests/unit/sample_log.h"

/* What a statement writes to `out`. */
#define WRITTEN(statement)                                                                         \
    ({                                                                                             \
        char *written;                                                                             \
        size_t written_size;                                                                       \
        FILE *out = open_memstream(&written, &written_size);                                       \
        statement;                                                                                 \
        fclose(out);                                                                               \
        written;                                                                                   \
    })

TEST(a_comment_stays_one_line)
{
    assert_text(WRITTEN(java_comment(out, "%s", "a\nb\r\\u000a \"*/\"")),
                "// a\\nb\\015\\\\u000a \"*/\"\n");
}

TEST(a_string_is_ascii_and_ends_where_it_should)
{
    assert_text(WRITTEN(java_string(out, "\"\\\n\0001\x7f", 6)), "\"\\\"\\\\\\n\\0001\\177\"");
    assert_text(WRITTEN(java_string(out, "\u00e9\U0001f600", -1)), "\"\\u00e9\\ud83d\\ude00\"");
    assert_text(WRITTEN(java_string(out, "\xff\xc3\"\xc3", -1)), "\"\\ufffd\\ufffd\\\"\\ufffd\"");
}

TEST(literals_spell_out_the_bits_that_a_number_would_lose)
{
    struct elements halves = ELEMENTS("float16", uint16_t, 0x3c00, 0x8000, 0xfc00, 0x7e01);
    assert_text(WRITTEN(java_literals(out, &halves, 0)), "\"1, -0.0, -Infinity, NaN:0x7e01\"");
    struct elements bools = ELEMENTS("bool", uint8_t, 0, 1, 2);
    assert_text(WRITTEN(java_literals(out, &bools, 0)), "\"false, true, true:0x2\"");
}

TEST(strings_that_are_not_utf8_have_no_literals)
{
    uint64_t words[] = {0, 2, 'a'};
    struct elements string = {dtype_named("utf8"), 1, (const uint8_t *)words,
                              2 * sizeof *words + 2};
    assert_true(java_has_literals(&string));
    words[2] = 0xff;
    assert_false(java_has_literals(&string));
}

TEST(base64_lines_fit_in_a_constant_and_decode_alone)
{
    enum { BYTES = 200001, CONSTANT_BYTES = 65535 };
    g_autofree uint8_t *bytes = g_malloc(BYTES);
    for (size_t i = 0; i < BYTES; i++)
        bytes[i] = (uint8_t)(i % 251);
    struct elements elements = {dtype_named("uint8"), BYTES, bytes, BYTES};
    g_autofree char *source = WRITTEN(java_base64(out, &elements));
    g_auto(GStrv) parts = g_strsplit(source, "\"", -1);
    size_t at = 0;
    for (guint i = 1; i < g_strv_length(parts); i += 2) {
        assert_in_range(strlen(parts[i]), 1, CONSTANT_BYTES);
        gsize size;
        g_base64_decode_inplace(parts[i], &size);
        assert_memory_equal(parts[i], bytes + at, size);
        at += size;
    }
    assert_int_equal(at, BYTES);
}

/* Op 7, with one input and one output. */
static struct op *small_op(struct log_writer *writer, const char *name)
{
    struct op *op = sample_op(7, name);
    for (enum side side = INPUTS; side < SIDES; side++) {
        struct array array = sample_vector(writer, ELEMENTS("float32", float, 1, (float)side));
        op_add_array(op, side, &array);
    }
    return op;
}

/* Takes the writer and the op. */
static struct log_reader *finish_with(struct log_writer *writer, struct op *op)
{
    log_writer_add_op(writer, op, false);
    op_free(op);
    sample_finish(writer);
    return sample_reader("run.db");
}

static void assert_refused(struct log_reader *taken, char **globs, const char *why)
{
    g_autoptr(LogReader) reader = taken;
    g_autoptr(GError) error = NULL;
    g_autoptr(LogReader) op_reader = sample_reader("run.db");
    g_autoptr(ReadAhead) ops = read_ahead_new(op_reader, 0, INT64_MAX);
    struct filter filter = FILTER_ALL;
    filter.names = globs;
    g_autoptr(FilterMatcher) matcher = filter_matcher_new(&filter);
    assert_false(export_java(&(struct export_request){reader, ops, log_reader_run(reader),
                                                      .matcher = matcher, .output = "Op.java"},
                             &error));
    assert_error(error, why);
    assert_false(g_file_test("Op.java", G_FILE_TEST_EXISTS));
}

/* Refuses the small op once `change` has been made to it. */
#define assert_refused_after(change, why)                                                          \
    do {                                                                                           \
        struct log_writer *writer = sample_writer("run.db", NULL);                                 \
        struct op *op = small_op(writer, "add");                                                   \
        change;                                                                                    \
        assert_refused(finish_with(writer, op), NULL, why);                                        \
    } while (0)

static void lose(struct array *array, enum missing why)
{
    array->content = 0;
    array->missing = why;
}

TEST(no_op_matches)
{
    struct log_writer *writer = sample_writer("run.db", NULL);
    assert_refused(finish_with(writer, small_op(writer, "add")), (char *[]){"conv*", NULL},
                   "no op of run.db matches");
}

TEST(only_whole_custom_ops_are_reproduced)
{
    assert_refused_after(op->entry = g_intern_string("cblas_sgemm"), "ran through cblas_sgemm");
    assert_refused_after(op->name = g_intern_string("custom#12"), "no name");
    assert_refused_after(op->partial = true, "op 7 (add) cannot be reproduced: some of its");
    assert_refused_after(
        (op->entry = g_intern_string("calculateOutputShapes2"), op->status = OP_CRASHED),
        "lacks its inputs");
}

TEST(values_that_were_not_kept_have_a_remedy)
{
    assert_refused_after(lose(op->arrays[INPUTS], MISSING_OMITTED),
                         "input 0 were not kept; record again with oplog-bpf --values full "
                         "--from 7 --to 7");
    assert_refused_after(lose(op->arrays[OUTPUTS], MISSING_LOST),
                         "output 0 is marked lost; record it again");
    assert_refused_after((lose(op->arrays[INPUTS], MISSING_ABSENT), op->arrays[INPUTS]->layout = 0),
                         "input 0 is marked absent");

    struct log_writer *summaries = sample_writer("run.db", &(struct log_options){0});
    assert_refused(finish_with(summaries, small_op(summaries, "add")), NULL, "were not kept");
}

TEST(unread_inputs_and_the_outputs_of_a_failure_need_no_values)
{
    struct log_writer *writer = sample_writer("run.db", NULL);
    struct op *made = small_op(writer, "zeros_as");
    made->status = OP_FAILED;
    lose(made->arrays[INPUTS], MISSING_OMITTED);
    lose(made->arrays[OUTPUTS], MISSING_OMITTED);
    g_autoptr(LogReader) reader = finish_with(writer, made);
    g_autoptr(Op) op = log_reader_next(reader);
    assert_true(java_check(reader, op, NULL));
}

TEST(what_a_class_cannot_hold_is_refused)
{
    static const int32_t many[2001];
    assert_refused_after(op_add_argument(op, "i", &ELEMENTS_OF("int32", many)),
                         "2001 arguments, and the limit is 2000");
    assert_refused_after(for (struct array input = *op->arrays[INPUTS]; op->counts[INPUTS] < 1000;)
                             op_add_array(op, INPUTS, &input),
                         "1001 arrays, and the limit is 1000");

    struct log_writer *large = sample_writer("run.db", NULL);
    log_reader_free(finish_with(large, small_op(large, "add")));
    g_free(sample_sql("run.db", "UPDATE content SET bytes = 65 << 20"));
    assert_refused(sample_reader("run.db"), NULL, "and the limit is 128");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_comment_stays_one_line),
        cmocka_unit_test(a_string_is_ascii_and_ends_where_it_should),
        cmocka_unit_test(literals_spell_out_the_bits_that_a_number_would_lose),
        cmocka_unit_test(strings_that_are_not_utf8_have_no_literals),
        cmocka_unit_test(base64_lines_fit_in_a_constant_and_decode_alone),
        folder_test(no_op_matches),
        folder_test(only_whole_custom_ops_are_reproduced),
        folder_test(values_that_were_not_kept_have_a_remedy),
        folder_test(unread_inputs_and_the_outputs_of_a_failure_need_no_values),
        folder_test(what_a_class_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
