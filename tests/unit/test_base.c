#include "base/cli.h"
#include "base/cursor.h"
#include "base/text.h"
#include "base/units.h"
#include "tests/unit/check.h"

#include <errno.h>

TEST(cursor_reads_little_endian)
{
    struct cursor cursor = cursor_over("\x01\x02\x03\xff", 4);
    assert_int_equal(cursor_uint(&cursor, 3), 0x030201);
    assert_int_equal(cursor_uint(&cursor, 1), 0xff);
    assert_int_equal(cursor_left(&cursor), 0);
    assert_false(cursor.failed);
}

TEST(cursor_fails_for_good_where_the_bytes_ran_out)
{
    struct cursor cursor = cursor_over("abcd", 4);
    assert_memory_equal(cursor_take(&cursor, 1), "a", 1);
    assert_null(cursor_take(&cursor, SIZE_MAX));
    assert_int_equal(cursor_uint(&cursor, 1), 0);
    assert_true(cursor.failed);
    assert_int_equal(cursor.position, 1);
}

TEST(errno_becomes_text_and_code)
{
    GError *error = NULL;
    errno = ENOENT;
    assert_false(fail_errno(&error, "cannot read %s", "x"));
    assert_int_equal(error->code, ENOENT);
    assert_error(error, "cannot read x: No such file or directory");
}

TEST(text_cannot_steer_a_terminal)
{
    assert_text(text_for_terminal("a\n\x1b[2J\x7f\xc2\x9b \"é\""),
                "a\\n\\u001b[2J\\u007f\\u009b \"é\"");
    assert_text(text_for_terminal("bad \xff"), "bad \uFFFD");
}

static char *json(const char *text, gssize size)
{
    GString *out = g_string_new(NULL);
    text_append_json(out, text, size);
    return g_string_free(out, FALSE);
}

TEST(json_strings_are_escaped)
{
    assert_text(json("say \"数\" \\\t", -1), "\"say \\\"数\\\" \\\\\\u0009\"");
    assert_text(json("\0a\0", 3), "\"\\u0000a\\u0000\"");
    assert_text(json("ab数", 3), "\"ab\uFFFD\"");
    assert_text(json("", -1), "\"\"");
    assert_text(json(NULL, -1), "null");
}

TEST(counts_have_commas_and_plurals)
{
    assert_text(text_count(0, "op"), "0 ops");
    assert_text(text_count(1, "op"), "1 op");
    assert_text(text_count(999, "op"), "999 ops");
    assert_text(text_count(1234567, "op"), "1,234,567 ops");
    assert_text(text_count(-123456, "op"), "-123,456 ops");
}

static int64_t parsed(bool (*parse)(const char *, int64_t *, GError **), const char *text)
{
    int64_t number = -1;
    assert_true(parse(text, &number, NULL));
    return number;
}

TEST(sizes_take_binary_units)
{
    assert_int_equal(parsed(units_parse_size, "0"), 0);
    assert_int_equal(parsed(units_parse_size, "4096B"), 4096);
    assert_int_equal(parsed(units_parse_size, "2kb"), 2048);
    assert_int_equal(parsed(units_parse_size, "500M"), 524288000);
    assert_int_equal(parsed(units_parse_size, "1.5GiB"), 1610612736);
    assert_int_equal(parsed(units_parse_size, "1T"), 1099511627776);
}

TEST(times_take_units_and_default_to_seconds)
{
    assert_int_equal(parsed(units_parse_time, "250ms"), 250000000);
    assert_int_equal(parsed(units_parse_time, "1.5"), 1500000000);
    assert_int_equal(parsed(units_parse_time, "5m"), 300000000000);
    assert_int_equal(parsed(units_parse_time, "2h"), 7200000000000);
}

TEST(nonsense_is_neither_a_size_nor_a_time)
{
    const char *const texts[] = {"", "M", "-1", " 1", "1 s", "1X", "inf", "nan", "1e19", "1\xff"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        GError *error = NULL;
        int64_t number;
        assert_false(units_parse_size(texts[i], &number, &error));
        assert_error(error, "is not a size");
        assert_false(units_parse_time(texts[i], &number, &error));
        assert_error(error, "is not a time");
    }
}

TEST(sizes_and_times_print_in_ascii)
{
    assert_text(units_format_size(3 << 19), "1.5 MiB");
    assert_text(units_format_time(5300), "5.3 us");
    assert_text(units_format_time(-2500000), "-2.5 ms");
    assert_text(units_format_time(1250000000), "1.25 s");
}

TEST(a_name_matches_any_of_its_globs_or_all_if_there_are_none)
{
    char *const globs[] = {"add", "reduce_*", NULL};
    assert_true(text_matches_any(globs, "reduce_sum"));
    assert_false(text_matches_any(globs, "add_scalar"));
    assert_true(text_matches_any(NULL, "add_scalar"));
}

TEST(an_op_range_is_open_by_default_and_never_backwards)
{
    GError *error = NULL;
    gint64 first, last;
    assert_true(cli_parse_op_range(NULL, NULL, &first, &last, NULL));
    assert_true(first == 0 && last == INT64_MAX);
    assert_true(cli_parse_op_range("7", "7", &first, &last, NULL));
    assert_true(first == 7 && last == 7);
    assert_false(cli_parse_op_range("8", "7", &first, &last, &error));
    assert_error(error, "--from 8 is after --to 7");
    assert_false(cli_parse_op_range(NULL, "-1", &first, &last, &error));
    assert_error(error, "--to takes an op id");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cursor_reads_little_endian),
        cmocka_unit_test(cursor_fails_for_good_where_the_bytes_ran_out),
        cmocka_unit_test(errno_becomes_text_and_code),
        cmocka_unit_test(text_cannot_steer_a_terminal),
        cmocka_unit_test(json_strings_are_escaped),
        cmocka_unit_test(counts_have_commas_and_plurals),
        cmocka_unit_test(sizes_take_binary_units),
        cmocka_unit_test(times_take_units_and_default_to_seconds),
        cmocka_unit_test(nonsense_is_neither_a_size_nor_a_time),
        cmocka_unit_test(sizes_and_times_print_in_ascii),
        cmocka_unit_test(a_name_matches_any_of_its_globs_or_all_if_there_are_none),
        cmocka_unit_test(an_op_range_is_open_by_default_and_never_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
