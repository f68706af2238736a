#include "store/write/intern.h"
#include "tests/unit/check.h"

/* How many other keys store/write/intern.h promises that a key outlasts. */
enum { MEMORY = 1 << 16 };

TEST(distinct_keys_count_from_one)
{
    struct interned *interned = intern_new();
    int64_t id;
    assert_true(intern_add(interned, "ab", 2, &id));
    assert_int_equal(id, 1);
    assert_true(intern_add(interned, "ab", 1, &id));
    assert_int_equal(id, 2);
    assert_false(intern_add(interned, "abc", 2, &id));
    assert_int_equal(id, 1);
    intern_free(interned);
}

TEST(only_keys_that_go_unused_are_forgotten)
{
    struct interned *interned = intern_new();
    int64_t id, last = 2;
    intern_add(interned, "used", 4, &id);
    intern_add(interned, "idle", 4, &id);
    for (int64_t other = 1; other <= 3 * MEMORY; other++) {
        assert_true(intern_add(interned, &other, sizeof other, &id));
        assert_int_equal(id, ++last);
        if (other % MEMORY == 0) {
            assert_false(intern_add(interned, "used", 4, &id));
            assert_int_equal(id, 1);
        }
    }
    assert_true(intern_add(interned, "idle", 4, &id));
    assert_int_equal(id, last + 1);
    intern_free(interned);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distinct_keys_count_from_one),
        cmocka_unit_test(only_keys_that_go_unused_are_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
