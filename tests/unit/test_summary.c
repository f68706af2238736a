#include "store/arch/arch.h"
#include "tests/unit/sample_log.h"

#include <float.h>
#include <math.h>

#define assert_close(a, b) assert_true(fabsl((a) - (b)) <= 1e-12 * fabsl(b))

static struct summary summary(struct elements elements)
{
    return summary_of(&elements);
}

static struct summary summary_of_doubles(const double *numbers, size_t length)
{
    return summary((struct elements){dtype_named("float64"), length, (const uint8_t *)numbers,
                                     length * sizeof *numbers});
}

static uint64_t splitmix64_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/* What store/schema.sql says, one element at a time. */
static struct summary naive_summary(const double *numbers, size_t length)
{
    struct summary naive = {.min = INFINITY, .max = -INFINITY};
    long double sum = 0, squares = 0, finite = 0;
    uint64_t generator = 0, signs = 0;
    for (size_t i = 0; i < length; i++) {
        double x = numbers[i];
        if (i % 64 == 0)
            signs = splitmix64_next(&generator);
        naive.nan += isnan(x) != 0;
        naive.inf += isinf(x) != 0;
        if (!isfinite(x))
            continue;
        naive.sketch[i % 16] += signs >> i % 64 & 1 ? -x : x;
        naive.min = fmin(naive.min, x);
        naive.max = fmax(naive.max, x);
        sum += x;
        squares += (long double)x * x;
        finite++;
    }
    naive.mean = (double)(sum / finite);
    naive.l2 = (double)sqrtl(squares);
    return naive;
}

static double *random_numbers(size_t length, uint64_t seed)
{
    double *numbers = g_new(double, length);
    for (size_t i = 0; i < length; i++)
        numbers[i] = (double)splitmix64_next(&seed) * 0x1p-62 - 1;
    return numbers;
}

TEST(the_hash_is_canonical_xxh3_128)
{
    /* xxHash's published value for no input. */
    struct hash hash = hash_of(&(struct elements){.dtype = dtype_named("uint8")});
    assert_memory_equal(
        hash.bytes, "\x99\xaa\x06\xd3\x01\x47\x98\xd8\x60\x01\xc3\x24\x46\x8d\x49\x7f", HASH_BYTES);
}

TEST(the_hash_covers_only_the_bytes)
{
    struct hash zero = hash_of(&ELEMENTS("float32", float, 0));
    struct hash negative = hash_of(&ELEMENTS("float32", float, -0.0F));
    struct hash bytes = hash_of(&ELEMENTS("uint8", uint8_t, 0, 0, 0, 0));
    assert_false(hash_equal(&zero, &negative));
    assert_true(hash_equal(&zero, &bytes));
}

TEST(the_signs_are_splitmix64s_published_outputs)
{
    const uint64_t outputs[] = {0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f};
    for (size_t i = 0; i < 64 * G_N_ELEMENTS(outputs); i++) {
        double numbers[64 * G_N_ELEMENTS(outputs)] = {0};
        numbers[i] = 1;
        assert_same_double(summary_of_doubles(numbers, i + 1).sketch[i % 16],
                           outputs[i / 64] >> i % 64 & 1 ? -1 : 1);
    }
}

TEST(summaries_follow_the_schema_at_any_length_and_scale)
{
    const size_t lengths[] = {1, 3, 15, 16, 17, 63, 64, 65, 1023, 1024, 1025, 100003};
    const double scales[] = {1, 1e300, 1e-300}, specials[] = {NAN, INFINITY, -INFINITY};
    for (size_t n = 0; n < G_N_ELEMENTS(lengths) * G_N_ELEMENTS(scales); n++) {
        size_t length = lengths[n / G_N_ELEMENTS(scales)];
        g_autofree double *numbers = random_numbers(length, n);
        for (size_t i = 0; i < length; i++)
            numbers[i] = i % 7 == 5 ? specials[i % 3] : numbers[i] * scales[n % 3];

        struct summary got = summary_of_doubles(numbers, length);
        struct summary naive = naive_summary(numbers, length);
        assert_true(got.has_numbers);
        assert_int_equal(got.nan, naive.nan);
        assert_int_equal(got.inf, naive.inf);
        assert_same_double(got.min, naive.min);
        assert_same_double(got.max, naive.max);
        assert_memory_equal(got.sketch, naive.sketch, sizeof got.sketch);
        assert_close(got.mean, naive.mean);
        assert_close(got.l2, naive.l2);
    }
}

static void assert_same_either_way(struct elements elements)
{
    struct summary plain = summary_by(&elements, false), fast = summary_by(&elements, true);
    assert_int_equal(fast.nan, plain.nan);
    assert_int_equal(fast.inf, plain.inf);
    assert_same_double(fast.min, plain.min);
    assert_same_double(fast.max, plain.max);
    assert_same_double(fast.mean, plain.mean);
    assert_same_double(fast.l2, plain.l2);
    assert_memory_equal(fast.sketch, plain.sketch, sizeof fast.sketch);
}

TEST(vectors_give_the_same_bits)
{
    if (!arch_vector_sums())
        skip();
    const size_t lengths[] = {63, 64, 65, 1024, 1088, 5003};
    const double specials[] = {1, NAN, -INFINITY, -0.0, 1e38, 1e200};
    for (size_t n = 0; n < G_N_ELEMENTS(lengths) * G_N_ELEMENTS(specials); n++) {
        size_t length = lengths[n / G_N_ELEMENTS(specials)];
        g_autofree double *doubles = random_numbers(length, n);
        g_autofree float *floats = g_new(float, length);
        doubles[length / 2] = specials[n % G_N_ELEMENTS(specials)];
        for (size_t i = 0; i < length; i++)
            floats[i] = (float)doubles[i];
        assert_same_either_way(
            (struct elements){dtype_named("float64"), length, (uint8_t *)doubles, length * 8});
        assert_same_either_way(
            (struct elements){dtype_named("float32"), length, (uint8_t *)floats, length * 4});
        assert_same_either_way(
            (struct elements){dtype_named("int16"), length, (uint8_t *)floats, length * 2});
    }
    const float zeros[128] = {[0] = -0.0F, [5] = -0.0F};
    assert_same_either_way(ELEMENTS_OF("float32", zeros));
}

TEST(integers_are_summarised_as_numbers)
{
    struct summary got = summary(ELEMENTS("int8", int8_t, -12, -4, -3, -84));
    assert_same_double(got.min, -84);
    assert_same_double(got.max, -3);
    assert_same_double(got.mean, -25.75);
    assert_same_double(got.l2, 85);
}

TEST(the_ends_of_the_range_do_not_overflow_or_vanish)
{
    assert_same_double(summary(ELEMENTS("float64", double, DBL_MAX, DBL_MAX)).mean, DBL_MAX);
    assert_same_double(summary(ELEMENTS("float64", double, 0x3p-1074, 0x4p-1074)).l2, 0x5p-1074);
}

TEST(some_arrays_have_no_numbers)
{
    struct summary got = summary(ELEMENTS("float32", float, NAN, INFINITY, -INFINITY));
    assert_false(got.has_numbers);
    assert_int_equal(got.nan, 1);
    assert_int_equal(got.inf, 2);
    assert_false(summary((struct elements){.dtype = dtype_named("float32")}).has_numbers);
    const int64_t one_empty_string[] = {0, 0};
    assert_false(summary((struct elements){dtype_named("utf8"), 1, (uint8_t *)one_empty_string,
                                           sizeof one_empty_string})
                     .has_numbers);
}

TEST(the_distance_is_exact_for_changes_in_different_sums)
{
    struct summary a = summary(ELEMENTS("float32", float, 1, 2, 3));
    struct summary b = summary(ELEMENTS("float32", float, 4, 2, -1));
    assert_same_double(summary_distance(&a, &b), 5);
    assert_same_double(summary_distance(&a, &a), 0);
}

/* Each sum is near normal, so the squared ratio is chi-squared with 16 degrees, over 16. */
TEST(the_distance_is_nearly_always_within_a_factor_of_two)
{
    enum { LENGTH = 2000, TRIALS = 200 };
    int near = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        g_autofree double *a = random_numbers(LENGTH, trial);
        g_autofree double *b = random_numbers(LENGTH, TRIALS + trial);
        double truth = 0;
        for (size_t i = 0; i < LENGTH; i++)
            truth = hypot(truth, a[i] - b[i]);
        struct summary first = summary_of_doubles(a, LENGTH),
                       second = summary_of_doubles(b, LENGTH);
        double ratio = summary_distance(&first, &second) / truth;
        near += ratio > 0.5 && ratio < 2;
    }
    assert_in_range(near, TRIALS * 98 / 100, TRIALS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_is_canonical_xxh3_128),
        cmocka_unit_test(the_hash_covers_only_the_bytes),
        cmocka_unit_test(the_signs_are_splitmix64s_published_outputs),
        cmocka_unit_test(summaries_follow_the_schema_at_any_length_and_scale),
        cmocka_unit_test(vectors_give_the_same_bits),
        cmocka_unit_test(integers_are_summarised_as_numbers),
        cmocka_unit_test(the_ends_of_the_range_do_not_overflow_or_vanish),
        cmocka_unit_test(some_arrays_have_no_numbers),
        cmocka_unit_test(the_distance_is_exact_for_changes_in_different_sums),
        cmocka_unit_test(the_distance_is_nearly_always_within_a_factor_of_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
