#include "analysis/query/closeness.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    BATCH = 1024,
    /* Outsized elements are at least 2^12, and 2^7 times any other; 1 in 64 must be another. */
    OUTSIZED_EXPONENT = 12,
    OUTSIZED_GAP = 7,
    ORDINARY_SHARE = 64,
};

static size_t widen_batch(const struct elements *elements, size_t first, double *numbers)
{
    size_t count = MIN(BATCH, elements->length - first);
    elements->dtype->widen(elements->data + first * elements->dtype->size, count, numbers);
    return count;
}

struct ordinary_part ordinary_part_of(const struct elements *elements)
{
    /* By binary exponent, with all that are less than 2 at 0. The squares are in those units. */
    size_t counts[DBL_MAX_EXP] = {0};
    double squares[DBL_MAX_EXP] = {0}, numbers[BATCH];
    for (size_t first = 0; first < elements->length; first += BATCH) {
        for (size_t i = 0, count = widen_batch(elements, first, numbers); i < count; i++) {
            if (!isfinite(numbers[i]))
                continue;
            int exponent = fabs(numbers[i]) < 2 ? 0 : ilogb(numbers[i]);
            double scaled = exponent ? ldexp(numbers[i], -exponent) : numbers[i];
            counts[exponent]++;
            squares[exponent] += scaled * scaled;
        }
    }
    size_t smaller = 0;
    double norm = 0;
    for (int exponent = 0, previous = 0; exponent < DBL_MAX_EXP; exponent++) {
        if (!counts[exponent])
            continue;
        if (exponent >= OUTSIZED_EXPONENT && exponent - previous > OUTSIZED_GAP &&
            smaller > elements->length / ORDINARY_SHARE)
            return (struct ordinary_part){ldexp(1, previous + 1), norm};
        smaller += counts[exponent];
        norm = hypot(norm, ldexp(sqrt(squares[exponent]), exponent));
        previous = exponent;
    }
    return (struct ordinary_part){INFINITY, norm};
}

/* In units that keep them within a double's range. */
struct squares {
    double unit, given, recorded, difference;
};

static void add_squares(struct squares *squares, double given, double recorded)
{
    given /= squares->unit;
    recorded /= squares->unit;
    squares->given += given * given;
    squares->recorded += recorded * recorded;
    squares->difference += (given - recorded) * (given - recorded);
}

static double ratio(double distance, double norm)
{
    return distance == 0 ? 0 : distance / norm;
}

static double error_of(const struct squares *squares)
{
    /* Only a recorded element that dwarfs the given ones can overflow. */
    return isinf(squares->difference)
               ? 1
               : sqrt(ratio(squares->difference, MAX(squares->given, squares->recorded)));
}

static double largest(const struct summary *summary)
{
    return MAX(MAX(-summary->min, summary->max), DBL_MIN);
}

static bool is_long_integer(const struct dtype *dtype)
{
    return dtype->kind != DTYPE_FLOAT && dtype->size == sizeof(int64_t);
}

struct closeness closeness_of_values(struct summarised given, struct summarised recorded,
                                     const struct ordinary_part *ordinary)
{
    struct squares whole = {.unit = MAX(largest(given.summary), largest(recorded.summary))};
    struct squares part = {.unit = ordinary->limit};
    struct closeness closeness = {.is_equal = true};
    size_t length = given.elements->length;
    double a[BATCH], b[BATCH];
    for (size_t first = 0; first < length; first += BATCH) {
        widen_batch(given.elements, first, a);
        for (size_t i = 0, count = widen_batch(recorded.elements, first, b); i < count; i++) {
            bool differs = a[i] != b[i] && !(isnan(a[i]) && isnan(b[i]));
            closeness.is_equal &= !differs;
            closeness.nonfinite += differs && !(isfinite(a[i]) && isfinite(b[i]));
            double x = isfinite(a[i]) ? a[i] : 0, y = isfinite(b[i]) ? b[i] : 0;
            add_squares(&whole, x, y);
            if (isfinite(ordinary->limit) && fabs(x) < ordinary->limit)
                add_squares(&part, x, y);
        }
    }
    if (is_long_integer(given.elements->dtype) && is_long_integer(recorded.elements->dtype))
        closeness.is_equal &=
            memcmp(given.elements->data, recorded.elements->data, given.elements->bytes) == 0;
    closeness.error = fmax(fmax(error_of(&whole), error_of(&part)),
                           sqrt((double)closeness.nonfinite / (double)length));
    return closeness;
}

/* The counts come from a log, and may be anything. */
static double least_nonfinite(const struct summary *a, const struct summary *b)
{
    return fmax(fabs((double)a->nan - (double)b->nan), fabs((double)a->inf - (double)b->inf));
}

double closeness_bound(const struct summary *a, const struct summary *b, int64_t length)
{
    double distance = fabs(a->l2 - b->l2);
    if (!a->nan && !a->inf && !b->nan && !b->inf) {
        distance = fmax(distance, fabs(a->mean - b->mean) * sqrt((double)length));
        distance = fmax(distance, fmax(fabs(a->min - b->min), fabs(a->max - b->max)));
    }
    return fmax(ratio(distance, MAX(a->l2, b->l2)), sqrt(least_nonfinite(a, b) / (double)length));
}

double closeness_estimate(const struct summary *a, const struct summary *b, int64_t length)
{
    double norm = MAX(MAX(a->l2, b->l2), DBL_MIN), squares = 0;
    for (int i = 0; i < SKETCH_SUMS; i++) {
        double difference = (a->sketch[i] - b->sketch[i]) / norm;
        squares += difference * difference;
    }
    return fmax(sqrt(squares), closeness_bound(a, b, length));
}

struct closeness closeness_of_summaries(const struct summary *given, const struct summary *recorded,
                                        int64_t length, const struct ordinary_part *ordinary)
{
    double error = closeness_estimate(given, recorded, length);
    /* A sketch cannot tell where the difference is, so all of it may be in the ordinary part. */
    if (isfinite(ordinary->limit))
        error = fmax(error, fmin(ratio(summary_distance(given, recorded), ordinary->norm), 1));
    return (struct closeness){.error = error,
                              .nonfinite =
                                  (int64_t)fmin(least_nonfinite(given, recorded), (double)length),
                              .is_equal = error == 0,
                              .is_estimate = true};
}
