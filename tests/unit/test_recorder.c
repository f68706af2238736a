/* Parts of the recorder, on inputs made by arithmetic or given by HotSpot's and ND4J's formats. */
#include "base/control.h"
#include "base/fd.h"
#include "nd4j/entries.h"
#include "store/model/stack.h"
#include "tests/unit/check.h"
#include "user/breakpoints/breakpoints.h"
#include "user/jvm/streams.h"
#include "user/libnd4j/op_names.h"
#include "user/ops/gather.h"

#define BYTES(...) cursor_over((uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

TEST(op_hashes_are_javas)
{
    assert_int_equal(op_names_hash("matmul"), -273014250715117663);
    assert_int_equal(op_names_hash("add"), -5176033361941572836);
}

static const struct entry *find_entry(const GArray *entries, const char *name,
                                      enum convention convention)
{
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        if (strcmp(entry->name, name) == 0 && entry->convention == convention)
            return entry;
    }
    g_assert_not_reached();
}

/* Java cannot reach execReduce3 or execSummaryStats, so their C declarations stand in. */
TEST(signatures_give_the_positions_of_the_c_declarations)
{
    g_autoptr(GArray) entries = entries_new();
    const struct operand_spec *reduce3 =
        find_entry(entries, "execReduce3", CONVENTION_BUFFER)->spec.operands;
    const uint8_t positions[] = {reduce3[0].data, reduce3[1].data, reduce3[2].data,
                                 reduce3[3].data};
    assert_memory_equal(positions, ((uint8_t[]){2, 5, 6, 9}), sizeof positions);
    assert_int_equal(reduce3[3].use, USE_OUTPUT);
    assert_int_equal(
        find_entry(entries, "execSummaryStats", CONVENTION_BUFFER)->scalars[0].position, 9);
    assert_int_equal(
        find_entry(entries, "execSummaryStats", CONVENTION_POINTER)->scalars[0].position, 11);
}

TEST(numbers_decode_with_and_without_a_bias)
{
    struct cursor plain = BYTES(191, 200, 3, 0xff, 0xfc, 0xfc, 0xfc, 0xfc);
    assert_int_equal(stream_number(&plain, 0), 191);
    assert_int_equal(stream_number(&plain, 0), 200 + 3 * 64);
    assert_int_equal(stream_number(&plain, 0), UINT32_MAX);
    struct cursor biased = BYTES(1, 200, 3, 200);
    assert_int_equal(stream_number(&biased, 1), 0);
    assert_int_equal(stream_number(&biased, 1), 199 + 2 * 64);
    stream_number(&biased, 1);
    assert_true(biased.failed);
}

static int64_t line_at(int64_t bci, size_t size)
{
    /* Line 50 at bci 0, 52 at 4, and back to 49 at 9. */
    const uint8_t table[] = {0xff, 0, 100, 4 << 3 | 2, 0xff, 10, 5, 0};
    struct cursor cursor = cursor_over(table, MIN(size, sizeof table));
    return stream_line(&cursor, 0, bci);
}

TEST(a_line_is_the_nearest_at_or_below)
{
    assert_int_equal(line_at(0, SIZE_MAX), 50);
    assert_int_equal(line_at(3, SIZE_MAX), 50);
    assert_int_equal(line_at(4, SIZE_MAX), 52);
    assert_int_equal(line_at(30, SIZE_MAX), 49);
    assert_int_equal(line_at(30, 6), LINE_UNKNOWN);
}

TEST(names_beyond_16_bits_are_joined)
{
    struct cursor name = BYTES('a', 0xc3, 0xa9, 0xed, 0xa0, 0xb5, 0xed, 0xb1, 0xa5);
    assert_text(stream_name(&name), "a\u00e9\U0001d465");
}

static enum missing gather(const struct array_event *header, const void *copied, void *to)
{
    struct layout layout;
    struct elements elements;
    g_autofree void *owned = NULL;
    assert_true(gather_layout(header, &layout));
    enum missing missing = gather_elements(header, &layout, copied, &elements, &owned);
    if (!missing)
        memcpy(to, elements.data, elements.bytes);
    return missing;
}

TEST(runs_with_negative_and_zero_strides_come_out_in_order)
{
    /* Two runs far apart, each of three elements read backwards, and each element twice. */
    struct array_event header = {.flags = ARRAY_INT16,
                                 .rank = 3,
                                 .dimensions = {{3, -1}, {2, 5000}, {2, 0}},
                                 .inner = 0x5,
                                 .runs = 2,
                                 .run_bytes = 6,
                                 .run_lead = 4};
    int16_t copied[] = {1, 2, 3, 11, 12, 13}, values[12];
    assert_int_equal(gather(&header, copied, values), MISSING_NOTHING);
    assert_memory_equal(values, ((int16_t[]){3, 3, 13, 13, 2, 2, 12, 12, 1, 1, 11, 11}),
                        sizeof values);

    header.run_lead = 2;
    assert_int_equal(gather(&header, copied, values), MISSING_UNREADABLE);
}

struct strings {
    uint64_t offsets[4];
    char text[8];
};

TEST(a_view_of_strings_takes_its_own_from_the_buffer)
{
    struct strings buffer = {{0, 1, 3, 6}, "abbccc"};
    struct array_event header = {
        .flags = ARRAY_UTF8, .rank = 1, .dimensions = {{2, 2}}, .runs = 1, .run_bytes = 4 * 8 + 6};
    uint8_t view[3 * 8 + 4];
    assert_int_equal(gather(&header, &buffer, view), MISSING_NOTHING);
    assert_memory_equal(view, ((uint64_t[]){0, 1, 4}), 3 * sizeof(uint64_t));
    assert_memory_equal(view + 3 * sizeof(uint64_t), "accc", 4);

    buffer.offsets[1] = UINT64_MAX;
    assert_int_equal(gather(&header, &buffer, view), MISSING_UNREADABLE);
}

TEST(nonsense_shapes_are_refused)
{
    struct layout layout;
    struct array_event header = {
        .flags = ARRAY_FLOAT32, .rank = 2, .dimensions = {{-1, 1}, {2, 1}}};
    assert_false(gather_layout(&header, &layout));
    header.dimensions[0].size = INT64_MAX;
    assert_false(gather_layout(&header, &layout));
    assert_false(
        gather_layout(&(struct array_event){.flags = ARRAY_FLOAT32 | ARRAY_BOOL}, &layout));
}

TEST(a_recorder_calls_back_only_the_user_who_started_it)
{
    enum { NOBODY = 65534 };
    /* Root is always trusted, so it listens as another. */
    uid_t self = geteuid(), owner = self ?: NOBODY;
    g_autofree char *name = NULL;
    g_autoptr(GError) error = NULL;
    assert_int_equal(seteuid(owner), 0);
    auto_close int listener = control_listen(&name, NULL);
    assert_int_equal(seteuid(self), 0);
    assert_true(listener >= 0);
    assert_int_equal(control_connect(name, owner - 1, &error), -1);
    assert_error(error, "is another user's");
    auto_close int socket = control_connect(name, owner, NULL);
    assert_true(socket >= 0);
}

TEST(a_breakpoint_takes_the_globs_that_op_filters_take)
{
    g_autoptr(cJSON) list = cJSON_Parse("[{\"number\": 1, \"enabled\": 1, \"op\": \"[am]*\"}]");
    struct breakpoints *breakpoints = breakpoints_new();
    breakpoints_replace(breakpoints, list);
    assert_int_equal(breakpoints_hit_before(breakpoints, &(struct op){.name = "matmul"}), 1);
    assert_int_equal(breakpoints_hit_before(breakpoints, &(struct op){.name = "relu"}),
                     NO_BREAKPOINT);
    breakpoints_free(breakpoints);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(op_hashes_are_javas),
        cmocka_unit_test(signatures_give_the_positions_of_the_c_declarations),
        cmocka_unit_test(numbers_decode_with_and_without_a_bias),
        cmocka_unit_test(a_line_is_the_nearest_at_or_below),
        cmocka_unit_test(names_beyond_16_bits_are_joined),
        cmocka_unit_test(runs_with_negative_and_zero_strides_come_out_in_order),
        cmocka_unit_test(a_view_of_strings_takes_its_own_from_the_buffer),
        cmocka_unit_test(nonsense_shapes_are_refused),
        cmocka_unit_test(a_recorder_calls_back_only_the_user_who_started_it),
        cmocka_unit_test(a_breakpoint_takes_the_globs_that_op_filters_take),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
