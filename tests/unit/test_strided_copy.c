#include "store/model/strided_copy.h"
#include "tests/unit/check.h"
#include "user/ops/content_cache.h"

enum { MOST_RANK = 5, TRIALS = 400 };

/* Dimensions in a random order in memory, with gaps, and some backwards or repeated. */
static int64_t make_up_view(GRand *random, int rank, int64_t size, int64_t *sizes, int64_t *steps)
{
    int order[MOST_RANK] = {0};
    for (int i = 0; i < rank; i++) {
        int other = g_rand_int_range(random, 0, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    int64_t span = size;
    for (int i = 0; i < rank; i++) {
        static const int factors[] = {1, 1, 1, 1, 2, -1, 0};
        int64_t factor = factors[g_rand_int_range(random, 0, G_N_ELEMENTS(factors))];
        sizes[order[i]] = g_rand_int_range(random, 2, rank <= 2 ? 80 : 8);
        steps[order[i]] = span * factor;
        span *= factor ? ABS(factor) * sizes[order[i]] : 1;
    }
    return span;
}

TEST(any_view_is_copied_in_row_major_order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        int rank = 1 + trial % MOST_RANK;
        int64_t size = 1 << trial % 4, sizes[MOST_RANK] = {0}, steps[MOST_RANK] = {0}, length = 1;
        int64_t span = make_up_view(random, rank, size, sizes, steps);
        g_autofree uint8_t *from = g_malloc(span);
        for (int64_t i = 0; i < span; i++)
            from[i] = g_rand_int(random);
        struct strided_copy strided_copy = {0};
        for (int i = rank; i-- > 0;) {
            strided_copy_add(&strided_copy, sizes[i], steps[i]);
            strided_copy.first -= MIN(steps[i], 0) * (sizes[i] - 1);
            length *= sizes[i];
        }
        assert_true(strided_copy_stays_within(&strided_copy, span - size));
        g_autofree uint8_t *to = g_malloc(length * size);
        strided_copy_copy(&strided_copy, from, to, size);
        for (int64_t element = 0; element < length; element++) {
            int64_t offset = strided_copy.first, rest = element;
            for (int i = rank; i-- > 0; rest /= sizes[i])
                offset += rest % sizes[i] * steps[i];
            assert_memory_equal(to + element * size, from + offset, size);
        }
    }
}

TEST(a_repeat_has_the_same_bytes_in_the_same_layout)
{
    struct content_cache *content_cache = content_cache_new();
    const struct layout by_rows = {.id = 1}, by_columns = {.id = 2};
    const struct array_event header = {.runs = 1, .run_bytes = 4};
    const uint8_t bytes[] = {1, 2, 3, 4}, others[] = {1, 2, 3, 5};
    *content_cache_content(content_cache, &header, &by_rows, bytes) = 7;
    assert_int_equal(*content_cache_content(content_cache, &header, &by_rows, bytes), 7);
    assert_int_equal(*content_cache_content(content_cache, &header, &by_columns, bytes), 0);
    assert_int_equal(*content_cache_content(content_cache, &header, &by_rows, others), 0);
    content_cache_free(content_cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_copied_in_row_major_order),
        cmocka_unit_test(a_repeat_has_the_same_bytes_in_the_same_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
