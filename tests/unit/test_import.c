#include "reports/analyzer/import.h"
#include "tests/unit/sample_log.h"

#include <stdio.h>
#include <sys/stat.h>

#define FILE_OF(events) "{\"opLogEvents\":{\"a.add(b);\":[" events "]}}"

static const char whole[] =
    FILE_OF("{\"inputs\":{\"1\":\"[[1,2]]\",\"0\":[9007199254740993,-1]},\"outputs\":{\"0\":null},"
            "\"stackTrace\":[\"a.B.c(B.java:3)\",\"?\"],\"eventId\":7,\"other\":{\"x\":[{}]},"
            "\"oplog\":{\"status\":\"failed\",\"error\":\"no\",\"args\":{\"t\":[0.5],\"rng\":[\"-"
            "1\",\"2\"]},"
            "\"inputs\":[{\"dtype\":\"int64\",\"shape\":[2]}],"
            "\"outputs\":[{\"dtype\":\"float32\",\"shape\":[4],\"missing\":\"lost\"}]}}");

static bool import_text(const char *text, gssize size, GError **error)
{
    mkdir("in", S_IRWXU);
    remove("in/add.json");
    g_file_set_contents("in/add.json", text, size, NULL);
    struct import import;
    bool imported = import_folder(&import, "in", "in.db", true, error);
    import_clear(&import);
    return imported;
}

TEST(an_event_keeps_its_details_and_every_digit)
{
    assert_true(import_text(whole, -1, NULL));
    g_autoptr(LogReader) reader = sample_reader("in.db");
    g_autoptr(Op) op = log_reader_next(reader);
    assert_int_equal(op->id, 7);
    assert_string_equal(op->name, "add");
    assert_int_equal(op->status, OP_FAILED);
    assert_memory_equal(op->rng, ((int64_t[]){-1, 2}), sizeof op->rng);
    struct elements elements;
    assert_true(op_argument(op, "t", &elements));
    assert_same_double(elements_number(&elements, 0), 0.5);
    g_autofree void *values = log_reader_values(reader, &op->arrays[INPUTS][0], &elements);
    assert_memory_equal(values, ((int64_t[]){(1LL << 53) + 1, -1}), 2 * sizeof(int64_t));
    assert_int_equal(op->arrays[INPUTS][1].layout->rank, 2);
    assert_int_equal(op->arrays[OUTPUTS][0].missing, MISSING_LOST);
    assert_int_equal(op->arrays[OUTPUTS][0].layout->length, 4);
    assert_text(frame_text(stack_site(op->stack)), "a.B.c(B.java:3)");
}

TEST(types_shapes_and_strings_follow_the_details)
{
    assert_true(import_text(
        FILE_OF("{\"eventId\":0,\"inputs\":{\"0\":[],\"1\":[1],\"2\":\"[CLS]\"},"
                "\"oplog\":{\"inputs\":[{\"dtype\":\"float16\",\"shape\":[0,3]},"
                "{\"dtype\":\"int32\",\"shape\":[1]},{\"dtype\":\"utf8\",\"shape\":[]}]}}"),
        -1, NULL));
    assert_text(sample_sql("in.db", "SELECT dtype, shape FROM layout"),
                "float16+|[0,3]\nint32+|[1]\nutf8|[]");
}

TEST(a_file_cut_anywhere_is_refused_at_that_place)
{
    for (int size = 1; whole[size]; size++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *place = g_strdup_printf("in/add.json:1:%d: the JSON is cut short", size);
        assert_false(import_text(whole, size, &error));
        /* A number that is cut is a number still, and may be refused as one. */
        if (!strstr(error->message, "expected"))
            assert_error(error, place);
    }
}

TEST(what_is_json_but_no_event_is_refused)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    g_autofree char *too_deep = g_strdup_printf(FILE_OF("{\"inputs\":{\"0\":%s"), deep);
    const char *const cases[][2] = {
        {FILE_OF("{}"), "has no eventId"},
        {FILE_OF("{\"eventId\":1},{\"eventId\":1}"), "the eventId 1 of another"},
        {FILE_OF("{\"eventId\":-1}"), "expected an eventId"},
        {FILE_OF("3"), ":1:30: expected an event"},
        {FILE_OF("{\"inputs\":{\"x\":1}}"), "expected an array's position"},
        {FILE_OF("{\"inputs\":{\"0\":1,\"0\":2}}"), "two arrays at position 0"},
        {FILE_OF("{\"inputs\":{\"0\":[[1,2],[3]]}}"), "rows differ in length"},
        {FILE_OF("{\"inputs\":{\"0\":[[],[3]]}}"), "rows differ in length"},
        {FILE_OF("{\"inputs\":{\"0\":[[1],2]}}"), "mixes lists and elements"},
        {FILE_OF("{\"inputs\":{\"0\":[1,null]}}"), "expected a number"},
        {FILE_OF("{\"inputs\":{\"0\":\"[1,\"}}"), "in this string, at 1:3"},
        {FILE_OF("{\"inputs\":{\"0\":[1,\"x\"]}}"), "both numbers and other things"},
        {FILE_OF("{\"stackTrace\":[1]}"), "expected a list of frames"},
        {FILE_OF("") "{}", "broken JSON"},
        {too_deep, "more than 32 dimensions"},
        {"[]", "has no opLogEvents"},
        {"", "cut short"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(import_text(cases[i][0], -1, &error));
        assert_error(error, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(an_event_keeps_its_details_and_every_digit),
        folder_test(types_shapes_and_strings_follow_the_details),
        folder_test(a_file_cut_anywhere_is_refused_at_that_place),
        folder_test(what_is_json_but_no_event_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
