/* HotSpot's numbers, line tables and names. An input is a bias, a bytecode index and a stream. */
#include "user/jvm/streams.h"
#include "tests/fuzz/fuzz.h"

void fuzz_start(void)
{
    FUZZ_SEED_TEXT("\0\x09\0\xff\0\xc8\x01\x21\x29\0");
    FUZZ_SEED_TEXT("\1\x04\0\xff\x01\xc9\x02\x21\0");
    FUZZ_SEED_TEXT("\0\0\0org/nd4j/\xc3\xa9\xc0\x80\xed\xa0\xbd\xed\xb8\x80");
}

void fuzz_one(struct cursor *input)
{
    unsigned bias = cursor_uint(input, 1) & 1;
    int64_t bci = (int64_t)cursor_uint(input, 2);
    size_t size = cursor_left(input);
    const void *bytes = cursor_take(input, size);
    if (!bytes)
        return;

    for (struct cursor numbers = cursor_over(bytes, size); cursor_left(&numbers);) {
        size_t before = numbers.position;
        stream_number(&numbers, bias);
        g_assert_cmpuint(numbers.position - before - 1, <, 5);
    }
    struct cursor table = cursor_over(bytes, size), symbol = table;
    int64_t line = stream_line(&table, bias, bci);
    g_assert_true(!table.failed || line == -1);
    g_autofree char *name = stream_name(&symbol);
    g_assert_true(g_utf8_validate(name, -1, NULL));
}
