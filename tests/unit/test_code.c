/* Finding where probes may go, in machine code that was assembled by hand. */
#include "tests/unit/check.h"
#include "user/calls/code.h"

/* "ENTRY RETURN...", or "none". */
static void assert_places(const char *code, size_t size, const char *expected)
{
    g_autoptr(GArray) returns = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GString) text = g_string_new("none");
    size_t entry;
    if (code_find_probe_points((const uint8_t *)code, size, &entry, returns))
        g_string_printf(text, "%zu", entry);
    for (guint i = 0; i < returns->len; i++)
        g_string_append_printf(text, " %zu", g_array_index(returns, size_t, i));
    assert_string_equal(text->str, expected);
}

#define ASSERT_PLACES(code, expected) assert_places(code, sizeof(code) - 1, expected)

#define PUSH "\x55"
#define POP "\x5d"
#define RET "\xc3"
#define REP_RET "\xf3\xc3"
#define TEST_RDI "\x48\x85\xff"
#define MOVE_C3_TO_EAX "\xb8\xc3\xc3\xc3\xc3"
#define MOVE_RSI_TO_RDI "\x48\x89\xf7"
#define SUBTRACT_FROM_RSP "\x48\x83\xec\x08"
#define VZEROUPPER "\xc5\xf8\x77"
#define LOCK_INCREMENT "\xf0\xff\x07"
#define JUMP_IF_ZERO "\x74"
#define JUMP "\xeb"
#define TRAP "\x0f\x0b"

TEST(every_ret_is_found_and_no_byte_that_looks_like_one)
{
    ASSERT_PLACES(PUSH MOVE_C3_TO_EAX JUMP_IF_ZERO "\x02" POP RET POP REP_RET, "0 9 11");
    ASSERT_PLACES(RET, "0 0");
    ASSERT_PLACES(JUMP "\x40", "0");
}

TEST(the_entry_moves_to_a_push_that_every_call_passes_once)
{
    ASSERT_PLACES(TEST_RDI PUSH POP RET, "3 5");
    ASSERT_PLACES(TEST_RDI JUMP_IF_ZERO "\x02" PUSH POP RET, "0 7");
    ASSERT_PLACES(TEST_RDI PUSH POP JUMP_IF_ZERO "\xfc" RET, "0 7");
    ASSERT_PLACES(SUBTRACT_FROM_RSP PUSH RET, "0 5");
    ASSERT_PLACES(MOVE_RSI_TO_RDI PUSH POP RET, "0 5");
}

TEST(instructions_that_the_kernel_cannot_step_over_get_no_probe)
{
    ASSERT_PLACES(VZEROUPPER TEST_RDI RET, "3 6");
    ASSERT_PLACES(LOCK_INCREMENT RET, "3 3");
    ASSERT_PLACES(TRAP, "none");
}

TEST(bytes_that_may_not_be_code_get_no_probe)
{
    ASSERT_PLACES(PUSH RET "\xb8\x01", "none");
    ASSERT_PLACES(PUSH RET "\x06", "none");
    ASSERT_PLACES(JUMP "\x01" MOVE_C3_TO_EAX RET, "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ret_is_found_and_no_byte_that_looks_like_one),
        cmocka_unit_test(the_entry_moves_to_a_push_that_every_call_passes_once),
        cmocka_unit_test(instructions_that_the_kernel_cannot_step_over_get_no_probe),
        cmocka_unit_test(bytes_that_may_not_be_code_get_no_probe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
