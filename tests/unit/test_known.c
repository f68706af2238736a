#include "store/write/intern.h"
#include "tests/unit/check.h"

/* How many other keys store/write/intern.h promises that a key outlasts. */
enum { MEMORY = 1 << 16 };

TEST(distinct_keys_count_from_one)
{
    struct known *known = known_new();
    int64_t id;
    assert_true(known_add(known, "ab", 2, &id));
    assert_int_equal(id, 1);
    assert_true(known_add(known, "ab", 1, &id));
    assert_int_equal(id, 2);
    assert_false(known_add(known, "abc", 2, &id));
    assert_int_equal(id, 1);
    known_free(known);
}

TEST(only_keys_that_go_unused_are_forgotten)
{
    struct known *known = known_new();
    int64_t id, last = 2;
    known_add(known, "used", 4, &id);
    known_add(known, "idle", 4, &id);
    for (int64_t other = 1; other <= 3 * MEMORY; other++) {
        assert_true(known_add(known, &other, sizeof other, &id));
        assert_int_equal(id, ++last);
        if (other % MEMORY == 0) {
            assert_false(known_add(known, "used", 4, &id));
            assert_int_equal(id, 1);
        }
    }
    assert_true(known_add(known, "idle", 4, &id));
    assert_int_equal(id, last + 1);
    known_free(known);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distinct_keys_count_from_one),
        cmocka_unit_test(only_keys_that_go_unused_are_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
