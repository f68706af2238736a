/* Reading offsets out of machine code that was assembled by hand. */
#include "tests/unit/check.h"
#include "user/libnd4j/accessors.h"

#define RETURNED(code) accessor_returned_field((const uint8_t *)(code), sizeof(code) - 1)
#define LOADED(code, earlier)                                                                      \
    accessor_loaded_field((const uint8_t *)(code), sizeof(code) - 1, earlier)

#define ENDBR "\xf3\x0f\x1e\xfa"
#define RET "\xc3"
#define CALL "\xe8\x01\x01\x01\x01"
#define POP_RBX "\x5b"
#define RDI_TO_RBX "\x48\x89\xfb"
#define RDI_TO_STACK "\x48\x89\x7d\xf8"
#define STACK_TO_RAX "\x48\x8b\x45\xf8"
#define RAX_8_TO_RAX "\x48\x8b\x40\x08"
#define RDI_8_TO_RAX "\x48\x8b\x47\x08"
#define RDI_8_TO_RDI "\x48\x8b\x7f\x08"
#define RDI_16_TO_RAX "\x48\x8b\x47\x10"
#define RBX_8_TO_RDI "\x48\x8b\x7b\x08"
#define RBX_24_TO_RSI "\x48\x8b\x73\x18"
#define RBX_72_TO_EDI "\x8b\x7b\x48"
#define ADDRESS_OF_RDI_352 "\x48\x8d\x87\x60\x01\x00\x00"

static void a_plain_accessor_is_one_instruction(G_GNUC_UNUSED void **state)
{
    assert_int_equal(RETURNED(RDI_8_TO_RAX RET), 8);
    assert_int_equal(RETURNED(ENDBR ADDRESS_OF_RDI_352 RET), 352);
    assert_int_equal(RETURNED(RDI_8_TO_RAX RAX_8_TO_RAX RET), NO_OFFSET);
    assert_int_equal(RETURNED(RDI_8_TO_RAX), NO_OFFSET);
}

static void this_is_followed_across_calls_and_early_returns(G_GNUC_UNUSED void **state)
{
    static const char code[] =
        RDI_TO_RBX RDI_8_TO_RDI CALL POP_RBX RET RBX_8_TO_RDI RBX_72_TO_EDI RBX_24_TO_RSI RET;
    assert_int_equal(LOADED(code, 0), 8);
    assert_int_equal(LOADED(code, 1), 24);
    assert_int_equal(LOADED(code, 2), NO_OFFSET);
}

static void a_field_of_another_object_is_not_taken(G_GNUC_UNUSED void **state)
{
    assert_int_equal(LOADED(RDI_8_TO_RDI RDI_16_TO_RAX RET, 1), NO_OFFSET);
    assert_int_equal(LOADED(CALL RDI_16_TO_RAX RET, 0), NO_OFFSET);
    assert_int_equal(LOADED(RDI_TO_STACK STACK_TO_RAX RAX_8_TO_RAX RET, 0), NO_OFFSET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_accessor_is_one_instruction),
        cmocka_unit_test(this_is_followed_across_calls_and_early_returns),
        cmocka_unit_test(a_field_of_another_object_is_not_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
