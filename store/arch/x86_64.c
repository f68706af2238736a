/* Summaries with AVX2. */
#include "store/arch/arch.h"

#include <immintrin.h>
#include <math.h>

#define AVX2 __attribute__((target("avx2")))

enum { WIDTH = 4, VECTORS = SKETCH_SUMS / WIDTH };

/* For each four bits, the sign bits of four doubles. */
#define SIGN(bits, lane) ((uint64_t)((bits) >> (lane)) << 63)
#define SIGNS(bits)                                                                                \
    {                                                                                              \
        SIGN(bits, 0), SIGN(bits, 1), SIGN(bits, 2), SIGN(bits, 3)                                 \
    }
#define FOUR_SIGNS(bits) SIGNS(bits), SIGNS((bits) + 1), SIGNS((bits) + 2), SIGNS((bits) + 3)
static const uint64_t sign_masks[1 << WIDTH][WIDTH]
    __attribute__((aligned(32))) = {FOUR_SIGNS(0), FOUR_SIGNS(4), FOUR_SIGNS(8), FOUR_SIGNS(12)};

AVX2 __attribute__((always_inline)) static inline bool
add(struct totals *totals, const uint8_t *data, size_t size, size_t first, size_t count)
{
    __m256d sketch[VECTORS], sum[VECTORS], squares[VECTORS];
    __m256d min = _mm256_set1_pd(totals->min), max = _mm256_set1_pd(totals->max);
#pragma GCC unroll 4
    for (size_t v = 0; v < VECTORS; v++) {
        sketch[v] = _mm256_loadu_pd(&totals->sketch[v * WIDTH]);
        sum[v] = _mm256_loadu_pd(&totals->sum[v * WIDTH]);
        squares[v] = _mm256_loadu_pd(&totals->squares[v * WIDTH]);
    }
    for (size_t at = 0; at < count; at += SIGN_BITS) {
        uint64_t signs = sketch_signs(first + at);
#pragma GCC unroll 16
        for (size_t i = 0; i < SIGN_BITS / WIDTH; i++) {
            const void *next = data + (at + i * WIDTH) * size;
            __m256d x =
                size == sizeof(float) ? _mm256_cvtps_pd(_mm_loadu_ps(next)) : _mm256_loadu_pd(next);
            __m256d mask = _mm256_load_pd((const void *)sign_masks[signs >> i * WIDTH & 0xf]);
            min = _mm256_min_pd(min, x);
            max = _mm256_max_pd(max, x);
            sum[i % VECTORS] += x;
            sketch[i % VECTORS] += _mm256_xor_pd(x, mask);
            squares[i % VECTORS] += x * x;
        }
    }
    /* One NaN or infinity among the elements leaves its mark on the squares. */
    __m256d all = squares[0] + squares[1] + squares[2] + squares[3];
    if (!isfinite(all[0] + all[1] + all[2] + all[3]))
        return false;
#pragma GCC unroll 4
    for (size_t v = 0; v < VECTORS; v++) {
        _mm256_storeu_pd(&totals->sketch[v * WIDTH], sketch[v]);
        _mm256_storeu_pd(&totals->sum[v * WIDTH], sum[v]);
        _mm256_storeu_pd(&totals->squares[v * WIDTH], squares[v]);
    }
    totals->min = MIN(MIN(min[0], min[1]), MIN(min[2], min[3]));
    totals->max = MAX(MAX(max[0], max[1]), MAX(max[2], max[3]));
    return true;
}

AVX2 static bool add_floats(struct totals *totals, const void *floats, size_t first, size_t count)
{
    return add(totals, floats, sizeof(float), first, count);
}

AVX2 static bool add_doubles(struct totals *totals, const void *doubles, size_t first, size_t count)
{
    return add(totals, doubles, sizeof(double), first, count);
}

const struct vector_sums *arch_vector_sums(void)
{
    static const struct vector_sums avx2 = {add_floats, add_doubles};
    return __builtin_cpu_supports("avx2") ? &avx2 : NULL;
}
