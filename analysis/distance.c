#include "analysis/distance.h"

#include <math.h>
#include <string.h>

static bool same_bits_at(const struct elements elements[RUNS], size_t index)
{
    size_t a_size, b_size;
    const uint8_t *a = elements_at(&elements[A], index, &a_size);
    const uint8_t *b = elements_at(&elements[B], index, &b_size);
    return a_size == b_size && memcmp(a, b, a_size) == 0;
}

double distance_at(const struct elements elements[RUNS], size_t index)
{
    if (same_bits_at(elements, index))
        return 0;
    if (elements[A].dtype->kind == DTYPE_STRING)
        return INFINITY;
    double a = elements_number(&elements[A], index), b = elements_number(&elements[B], index);
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b) ? 0 : INFINITY;
    /* Two 64-bit integers can round to one double. */
    bool large_integers = elements[A].dtype->kind != DTYPE_FLOAT && fabs(a) >= 0x1p53;
    return MAX(fabs(a - b), large_integers);
}

struct distance distance_of_elements(const struct elements elements[RUNS])
{
    struct distance distance = {EVIDENCE_VALUES};
    /* The squares are summed in units of the worst so far, so that they cannot overflow. */
    double worst = 0, squares = 0;
    for (size_t i = 0; i < elements[A].length; i++) {
        if (same_bits_at(elements, i))
            continue;
        if (!distance.differing++)
            distance.first = distance.worst = (int64_t)i;
        double apart = distance_at(elements, i);
        if (apart > worst) {
            squares = 1 + squares * (worst / apart) * (worst / apart);
            worst = apart;
            distance.worst = (int64_t)i;
        } else if (apart > 0 && isfinite(worst)) {
            squares += (apart / worst) * (apart / worst);
        }
    }
    distance.absolute = worst * sqrt(squares);
    if (!distance.differing)
        distance.evidence = EVIDENCE_SAME_BITS;
    return distance;
}

static struct distance estimate(const struct summary *a, const struct summary *b)
{
    if (a->nan != b->nan || a->inf != b->inf)
        return (struct distance){EVIDENCE_SKETCHES, INFINITY};
    /* No two arrays are closer than their extremes or their norms, whatever the sketches say. */
    double floor = fmax(fabs(a->l2 - b->l2), fmax(fabs(a->min - b->min), fabs(a->max - b->max)));
    double absolute = fmax(summary_distance(a, b), floor);
    return (struct distance){absolute > 0 ? EVIDENCE_SKETCHES : EVIDENCE_HASHES, absolute};
}

struct distance distance_between(struct trace *const traces[RUNS],
                                 const struct array *const arrays[RUNS])
{
    struct content contents[RUNS];
    for (int run = A; run < RUNS; run++)
        if (!log_reader_content(traces[run]->reader, arrays[run], &contents[run]))
            return (struct distance){EVIDENCE_NONE};

    struct distance distance = {EVIDENCE_SAME_BITS};
    if (!hash_equal(&contents[A].hash, &contents[B].hash)) {
        struct elements elements[RUNS];
        bool kept = contents[A].chunk && contents[B].chunk;
        g_autofree void *a =
            kept ? log_reader_values(traces[A]->reader, arrays[A], &elements[A]) : NULL;
        g_autofree void *b =
            a ? log_reader_values(traces[B]->reader, arrays[B], &elements[B]) : NULL;
        distance = b ? distance_of_elements(elements)
                     : estimate(&contents[A].summary, &contents[B].summary);
    }
    distance.norm = fmax(contents[A].summary.l2, contents[B].summary.l2);
    return distance;
}

double distance_relative(const struct distance *distance)
{
    if (distance->absolute == 0 || isinf(distance->absolute))
        return distance->absolute;
    return distance->absolute / distance->norm;
}

bool distance_differs(const struct distance *distance)
{
    return distance->evidence > EVIDENCE_SAME_BITS;
}
