#include "tests/unit/sample_log.h"

#include <float.h>
#include <math.h>

static char *json(struct elements elements)
{
    assert_true(elements_are_sound(&elements));
    GString *out = g_string_new(NULL);
    elements_append_json_list(out, &elements);
    return g_string_free(out, FALSE);
}

static char *text(struct elements elements)
{
    GString *out = g_string_new(NULL);
    elements_append_text(out, &elements, 0);
    return g_string_free(out, FALSE);
}

static double number(struct elements elements)
{
    return elements_number(&elements, 0);
}

TEST(unknown_types_have_no_dtype)
{
    assert_null(dtype_named("float"));
    assert_null(dtype_named(NULL));
}

TEST(integers_print_exactly_at_their_limits)
{
    assert_text(json(ELEMENTS("int8", int8_t, INT8_MIN, -1, INT8_MAX)), "[-128,-1,127]");
    assert_text(json(ELEMENTS("int16", int16_t, INT16_MIN, INT16_MAX)), "[-32768,32767]");
    assert_text(json(ELEMENTS("int32", int32_t, INT32_MIN, INT32_MAX)), "[-2147483648,2147483647]");
    assert_text(json(ELEMENTS("int64", int64_t, INT64_MIN, INT64_MAX)),
                "[-9223372036854775808,9223372036854775807]");
    assert_text(json(ELEMENTS("uint8", uint8_t, 0, UINT8_MAX)), "[0,255]");
    assert_text(json(ELEMENTS("uint16", uint16_t, UINT16_MAX)), "[65535]");
    assert_text(json(ELEMENTS("uint32", uint32_t, UINT32_MAX)), "[4294967295]");
    assert_text(json(ELEMENTS("uint64", uint64_t, UINT64_MAX)), "[18446744073709551615]");
}

TEST(any_byte_but_zero_is_true)
{
    assert_text(json(ELEMENTS("bool", uint8_t, 0, 1, 0x80)), "[false,true,true]");
    assert_same_double(number(ELEMENTS("bool", uint8_t, 0x80)), 1);
}

TEST(special_floats_survive_json)
{
    assert_text(json(ELEMENTS("float64", double, -0.0, 0.0, NAN, INFINITY, -INFINITY)),
                "[-0.0,0,\"NaN\",\"Infinity\",\"-Infinity\"]");
    assert_text(json(ELEMENTS("float64", double, 0.1, 0.1 + 0.2, DBL_MAX)),
                "[0.1,0.30000000000000004,1.7976931348623157e+308]");
}

TEST(float32_is_exact_in_json_and_short_for_people)
{
    assert_text(json(ELEMENTS("float32", float, 0.1F)), "[0.10000000149011612]");
    assert_text(text(ELEMENTS("float32", float, 0.1F)), "0.1");
    assert_text(text(ELEMENTS("float32", float, 1 + FLT_EPSILON)), "1.0000001");
    assert_text(text(ELEMENTS("float32", float, -INFINITY)), "-Infinity");
}

TEST(doubles_of_every_exponent_read_back)
{
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
        double original = ldexp(M_PI / 2, exponent);
        g_autofree char *list = json(ELEMENTS("float64", double, original));
        assert_same_double(strtod(list + 1, NULL), original);
    }
}

TEST(float16_follows_ieee_754)
{
    const struct {
        uint16_t bits;
        double value;
    } cases[] = {
        {0x8000, -0.0},      {0x0001, 0x1p-24},  {0x03ff, 0x3ffp-24}, {0x0400, 0x1p-14},
        {0x3555, 0x555p-12}, {0x3c00, 1},        {0x3c01, 0x1.004p0}, {0xc000, -2},
        {0x7bff, 65504},     {0x7c00, INFINITY}, {0xfc00, -INFINITY},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_same_double(number(ELEMENTS("float16", uint16_t, cases[i].bits)), cases[i].value);
    assert_true(isnan(number(ELEMENTS("float16", uint16_t, 0x7c01))));
}

TEST(bfloat16_is_the_top_half_of_float32)
{
    assert_text(json(ELEMENTS("bfloat16", uint16_t, 0x3f80, 0xc049, 0x8000, 0x7f80, 0x7fc0)),
                "[1,-3.140625,-0.0,\"Infinity\",\"NaN\"]");
    assert_same_double(number(ELEMENTS("bfloat16", uint16_t, 1)), 0x1p-133);
}

TEST(elements_need_no_alignment)
{
    _Alignas(double) uint8_t bytes[1 + sizeof(double)];
    memcpy(bytes + 1, &(double){2.5}, sizeof(double));
    assert_text(json((struct elements){dtype_named("float64"), 1, bytes + 1, sizeof(double)}),
                "[2.5]");
}

struct three_strings {
    int64_t offsets[4];
    char text[8];
};

static struct elements strings(const struct three_strings *three)
{
    return (struct elements){dtype_named("utf8"), 3, (const uint8_t *)three, sizeof *three};
}

TEST(strings_are_cut_at_their_offsets)
{
    const struct three_strings three = {{0, 3, 3, 8}, "a\"b数é"};
    assert_text(json(strings(&three)), "[\"a\\\"b\",\"\",\"数é\"]");
}

TEST(strings_with_bad_offsets_are_unsound)
{
    const struct three_strings cases[] = {{.offsets = {1, 3, 3, 8}},
                                          {.offsets = {0, 4, 3, 8}},
                                          {.offsets = {0, 3, 3, 9}},
                                          {.offsets = {0, 3, 3, 7}},
                                          {.offsets = {0, -1, 3, 8}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct elements elements = strings(&cases[i]);
        assert_false(elements_are_sound(&elements));
    }
}

TEST(bytes_must_match_the_length)
{
    struct elements elements = ELEMENTS("int32", int32_t, 1, 2);
    const size_t wrong_lengths[] = {0, 1, 3, (1ULL << 62) + 2};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong_lengths); i++) {
        elements.length = wrong_lengths[i];
        assert_false(elements_are_sound(&elements));
    }
    assert_text(json((struct elements){.dtype = dtype_named("utf8")}), "[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_types_have_no_dtype),
        cmocka_unit_test(integers_print_exactly_at_their_limits),
        cmocka_unit_test(any_byte_but_zero_is_true),
        cmocka_unit_test(special_floats_survive_json),
        cmocka_unit_test(float32_is_exact_in_json_and_short_for_people),
        cmocka_unit_test(doubles_of_every_exponent_read_back),
        cmocka_unit_test(float16_follows_ieee_754),
        cmocka_unit_test(bfloat16_is_the_top_half_of_float32),
        cmocka_unit_test(elements_need_no_alignment),
        cmocka_unit_test(strings_are_cut_at_their_offsets),
        cmocka_unit_test(strings_with_bad_offsets_are_unsound),
        cmocka_unit_test(bytes_must_match_the_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
