#include "reports/shell/render/digits.h"
#include "tests/unit/check.h"

#include <string.h>

static char *spell(const char *text)
{
    struct {
        int64_t offsets[2];
        char text[16];
    } one = {.offsets = {0, (int64_t)strlen(text)}};
    g_strlcpy(one.text, text, sizeof one.text);
    struct elements elements = {dtype_named("utf8"), 1, (const uint8_t *)&one,
                                sizeof one.offsets + strlen(text)};
    return digits_spell_alone(&elements, 0);
}

TEST(strings_are_quoted_as_python_does)
{
    assert_text(spell(""), "''");
    assert_text(spell("it's"), "\"it's\"");
    assert_text(spell("'\"\\\n\033数é"), "'\\'\"\\\\\\n\\x1b数é'");
}

TEST(bytes_that_are_no_utf8_keep_their_numbers)
{
    assert_text(spell("h\xe9llo é\xff\xe6\x95"), "'h\\xe9llo é\\xff\\xe6\\x95'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_are_quoted_as_python_does),
        cmocka_unit_test(bytes_that_are_no_utf8_keep_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
