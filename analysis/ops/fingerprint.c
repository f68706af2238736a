#include "analysis/ops/fingerprint.h"

#include <float.h>
#include <math.h>

/* Summing in another order moves a norm by less. */
#define NORM_SLACK 1e-9

enum { ROUND_DIGITS = 4 };

struct fingerprint fingerprint_of(const struct content *content)
{
    const struct summary *summary = &content->summary;
    double halves[2] = {0};
    for (int i = 0; i < SKETCH_SUMS && summary->l2 > 0; i++)
        halves[i % 2] += summary->sketch[i] / summary->l2;
    return (struct fingerprint){.hash = content->hash,
                                .offset = content->offset,
                                .l2 = summary->l2,
                                .min = summary->min,
                                .max = summary->max,
                                .halves = {(float)halves[0], (float)halves[1]},
                                .has_numbers = summary->has_numbers,
                                .has_nan = summary->nan,
                                .has_inf = summary->inf};
}

const struct fingerprint *fingerprint_read(struct log_reader *reader, const struct array *array,
                                           struct fingerprint *storage)
{
    struct content content;
    if (!log_reader_content(reader, array, &content))
        return NULL;
    *storage = fingerprint_of(&content);
    return storage;
}

bool fingerprint_same_elements(const struct fingerprint *a, const struct fingerprint *b)
{
    return fingerprint_may_hold(a, b) && fingerprint_may_hold(b, a) &&
           (a->l2 == b->l2 || fabs(a->l2 - b->l2) <= NORM_SLACK * a->l2);
}

double fingerprint_least_distance(const struct fingerprint *a, const struct fingerprint *b)
{
    return fmax(fabs(a->l2 - b->l2), fmax(fabs(a->min - b->min), fabs(a->max - b->max)));
}

bool fingerprint_may_hold(const struct fingerprint *whole, const struct fingerprint *part)
{
    return part->has_nan <= whole->has_nan && part->has_inf <= whole->has_inf &&
           (!part->has_numbers ||
            (whole->has_numbers && part->min >= whole->min && part->max <= whole->max));
}

bool fingerprint_is_distinctive(const struct fingerprint *fingerprint, const struct dtype *dtype)
{
    return fingerprint->min != fingerprint->max ||
           (dtype->kind == DTYPE_FLOAT && !number_is_round(fingerprint->min, dtype));
}

bool number_is_round(double number, const struct dtype *dtype)
{
    if (number == 0 || !isfinite(number))
        return number == 0;
    /* A half type has too few digits to tell by. */
    int digits = dtype->epsilon > FLT_EPSILON ? 1 : ROUND_DIGITS;
    double unit = pow(10, floor(log10(fabs(number))) + 1 - digits);
    double off = fabs(number - round(number / unit) * unit);
    return off <= fabs(number) * (dtype->epsilon / 2 + 4 * DBL_EPSILON);
}
