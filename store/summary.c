#include "store/summary.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <xxh_x86dispatch.h>

struct hash hash_of(const struct elements *elements)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(elements->data, elements->bytes));
    struct hash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

bool hash_equal(const struct hash *a, const struct hash *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/*
 * Every total is kept in SKETCH_SUMS lanes, and element i goes to lane i % SKETCH_SUMS. The order
 * of the additions is then the same at any vector width, and so are the bits of the result.
 */
enum { WIDTH = 4, VECTORS = SKETCH_SUMS / WIDTH, SIGN_BITS = 64, BATCH = 1024 };
typedef double doubles __attribute__((vector_size(WIDTH * sizeof(double))));
typedef int64_t masks __attribute__((vector_size(WIDTH * sizeof(double))));
typedef uint64_t words __attribute__((vector_size(WIDTH * sizeof(double))));

struct lanes {
    doubles sketch[VECTORS], sum[VECTORS], squares[VECTORS], min, max;
    masks finite, nan; /* counted downwards, since true is -1 */
};

static uint64_t splitmix64(uint64_t index)
{
    uint64_t z = (index + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

#define SELECT(mask, a, b) ((doubles)(((masks)(a) & (mask)) | ((masks)(b) & ~(mask))))

/* `first` is the position of numbers[0]. It and `count` are multiples of SIGN_BITS. */
__attribute__((target_clones("avx2", "default"))) static void
add_batch(struct lanes *totals, const double *numbers, size_t first, size_t count, double scale)
{
    struct lanes lanes = *totals;
    for (size_t at = 0; at < count; at += SIGN_BITS) {
        words signs = splitmix64((first + at) / SIGN_BITS) >> (words){0, 1, 2, 3};
#pragma GCC unroll 16
        for (size_t i = 0; i < SIGN_BITS / WIDTH; i++, signs >>= WIDTH) {
            doubles x;
            memcpy(&x, numbers + at + i * WIDTH, sizeof x);
            doubles magnitude = (doubles)((masks)x & INT64_MAX);
            masks finite = magnitude <= DBL_MAX;
            lanes.finite += finite;
            lanes.nan += ~(magnitude <= (double)INFINITY);
            lanes.min = SELECT(finite & (x < lanes.min), x, lanes.min);
            lanes.max = SELECT(finite & (x > lanes.max), x, lanes.max);
            x = (doubles)((masks)x & finite);
            lanes.sketch[i % VECTORS] += (doubles)((words)x ^ signs << 63);
            x *= scale;
            lanes.sum[i % VECTORS] += x;
            lanes.squares[i % VECTORS] += x * x;
        }
    }
    *totals = lanes;
}

/* The mean and the norm are summed over the elements times `scale`, a power of two. */
static struct summary summarise(const struct elements *elements, double scale)
{
    struct lanes lanes = {.min = (doubles){0} + DBL_MAX, .max = (doubles){0} - DBL_MAX};
    int64_t padding = 0;
    for (size_t first = 0; first < elements->length; first += BATCH) {
        double numbers[BATCH];
        size_t count = MIN(BATCH, elements->length - first);
        elements->dtype->widen(elements->data + first * elements->dtype->size, count, numbers);
        for (; count % SIGN_BITS; padding++)
            numbers[count++] = NAN;
        add_batch(&lanes, numbers, first, count, scale);
    }

    struct summary summary = {.nan = -padding, .min = DBL_MAX, .max = -DBL_MAX};
    int64_t finite = 0;
    for (int i = 0; i < WIDTH; i++) {
        finite -= lanes.finite[i];
        summary.nan -= lanes.nan[i];
        summary.min = MIN(summary.min, lanes.min[i]);
        summary.max = MAX(summary.max, lanes.max[i]);
    }
    summary.inf = (int64_t)elements->length - finite - summary.nan;
    if (finite == 0)
        return (struct summary){.nan = summary.nan, .inf = summary.inf};

    double sum = 0, squares = 0;
    for (int i = 0; i < SKETCH_SUMS; i++) {
        sum += lanes.sum[i / WIDTH][i % WIDTH];
        squares += lanes.squares[i / WIDTH][i % WIDTH];
        summary.sketch[i] = lanes.sketch[i / WIDTH][i % WIDTH];
    }
    summary.has_numbers = true;
    summary.mean = sum / (double)finite / scale;
    summary.l2 = sqrt(squares) / scale;
    return summary;
}

struct summary summary_of(const struct elements *elements)
{
    if (!elements->dtype->widen)
        return (struct summary){0};
    struct summary summary = summarise(elements, 1);
    /* The squares of very large or small doubles leave the range: go again, scaled. */
    double largest = MAX(-summary.min, summary.max);
    if (largest > 0x1p400)
        return summarise(elements, 0x1p-600);
    if (largest > 0 && largest < 0x1p-400)
        return summarise(elements, 0x1p600);
    return summary;
}

double summary_distance(const struct summary *a, const struct summary *b)
{
    double distance = 0;
    for (int i = 0; i < SKETCH_SUMS; i++)
        distance = hypot(distance, a->sketch[i] - b->sketch[i]);
    return distance;
}
