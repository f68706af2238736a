#include "store/model/summary_internal.h"

#include "store/arch/arch.h"

#include <float.h>
#include <math.h>
#include <string.h>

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

enum { BATCH = 1024 };

/* The definition of the totals. The mean and the norm sum the elements times `scale`. */
static void add_numbers(struct totals *totals, const double *numbers, size_t first, size_t count,
                        double scale)
{
    uint64_t signs = 0;
    for (size_t i = 0; i < count; i++, signs >>= 1) {
        static const double factors[] = {1, -1};
        double x = numbers[i];
        signs = i % SIGN_BITS ? signs : sketch_signs(first + i);
        if (!isfinite(x)) {
            ++*(isnan(x) ? &totals->nan : &totals->inf);
            continue;
        }
        totals->min = MIN(totals->min, x);
        totals->max = MAX(totals->max, x);
        totals->sketch[i % SKETCH_SUMS] += x * factors[signs & 1];
        x *= scale;
        totals->sum[i % SKETCH_SUMS] += x;
        totals->squares[i % SKETCH_SUMS] += x * x;
    }
}

static void add_batch(struct totals *totals, const struct elements *elements, size_t first,
                      double scale, const struct vector_sums *vectors)
{
    const struct dtype *dtype = elements->dtype;
    const uint8_t *data = elements->data + first * dtype->size;
    size_t count = MIN(BATCH, elements->length - first);
    size_t whole = vectors ? count - count % SIGN_BITS : 0, done = 0;
    bool is_float32 = dtype->kind == DTYPE_FLOAT && dtype->size == sizeof(float);
    if (whole && is_float32 && vectors->add_floats(totals, data, first, whole))
        done = whole;
    double numbers[BATCH];
    dtype->widen(data + done * dtype->size, count - done, numbers + done);
    if (whole && !is_float32 && vectors->add_doubles(totals, numbers, first, whole))
        done = whole;
    add_numbers(totals, numbers + done, first + done, count - done, scale);
}

/* The scale is a power of two, and 1 with vectors. */
static struct summary summarise(const struct elements *elements, double scale,
                                const struct vector_sums *vectors)
{
    struct totals totals = {.min = DBL_MAX, .max = -DBL_MAX};
    for (size_t first = 0; first < elements->length; first += BATCH)
        add_batch(&totals, elements, first, scale, vectors);
    struct summary summary = {.nan = totals.nan, .inf = totals.inf};
    int64_t finite = (int64_t)elements->length - totals.nan - totals.inf;
    if (finite == 0)
        return summary;

    double sum = 0, squares = 0;
    for (int i = 0; i < SKETCH_SUMS; i++) {
        sum += totals.sum[i];
        squares += totals.squares[i];
        summary.sketch[i] = totals.sketch[i];
    }
    summary.has_numbers = true;
    /* Which of the two zeros is met first depends on the path, and adding 0 makes them one. */
    summary.min = totals.min + 0.0;
    summary.max = totals.max + 0.0;
    summary.mean = sum / (double)finite / scale;
    summary.l2 = sqrt(squares) / scale;
    return summary;
}

struct summary summary_by(const struct elements *elements, bool vectors)
{
    if (!elements->dtype->widen)
        return (struct summary){0};
    struct summary summary = summarise(elements, 1, vectors ? arch_vector_sums() : NULL);
    /* The squares of very large or small doubles leave the range: go again, scaled. */
    double largest = MAX(-summary.min, summary.max);
    if (largest > 0x1p400)
        return summarise(elements, 0x1p-600, NULL);
    if (largest > 0 && largest < 0x1p-400)
        return summarise(elements, 0x1p600, NULL);
    return summary;
}

struct summary summary_of(const struct elements *elements)
{
    return summary_by(elements, true);
}

bool summary_elements(const struct summary *summary, size_t length, double *elements)
{
    if (length > SKETCH_SUMS || !summary->has_numbers || summary->nan || summary->inf)
        return false;
    for (size_t i = 0; i < length; i++)
        elements[i] = sketch_signs(0) >> i & 1 ? 0 - summary->sketch[i] : summary->sketch[i];
    return true;
}

double summary_distance(const struct summary *a, const struct summary *b)
{
    double distance = 0;
    for (int i = 0; i < SKETCH_SUMS; i++)
        distance = hypot(distance, a->sketch[i] - b->sketch[i]);
    return distance;
}
