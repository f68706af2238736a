#include "analysis/compare/distance.h"

#include <math.h>
#include <string.h>

enum { BATCH = 512, REMEMBERED = 4096 };

struct distances {
    struct trace *const *traces;
    struct remembered {
        int64_t contents[RUNS];
        struct distance distance;
    } remembered[REMEMBERED];
};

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

/* The squares are summed in units of the worst so far, so that they cannot overflow. */
struct tally {
    struct distance distance;
    double worst, squares;
};

static void count(struct tally *tally, size_t index, double apart)
{
    if (!tally->distance.differing++)
        tally->distance.first = tally->distance.worst = (int64_t)index;
    if (apart > tally->worst) {
        tally->squares = 1 + tally->squares * (tally->worst / apart) * (tally->worst / apart);
        tally->worst = apart;
        tally->distance.worst = (int64_t)index;
    } else if (apart > 0 && isfinite(tally->worst)) {
        tally->squares += (apart / tally->worst) * (apart / tally->worst);
    }
}

static void count_floats(struct tally *tally, const struct elements elements[RUNS])
{
    const struct dtype *dtype = elements[A].dtype;
    for (size_t first = 0; first < elements[A].length; first += BATCH) {
        double a[BATCH], b[BATCH];
        size_t length = MIN(BATCH, elements[A].length - first);
        dtype->widen(elements[A].data + first * dtype->size, length, a);
        dtype->widen(elements[B].data + first * dtype->size, length, b);
        for (size_t i = 0; i < length; i++) {
            double apart = fabs(a[i] - b[i]);
            if (apart > 0)
                count(tally, first + i, apart);
            else if ((apart != 0 || signbit(a[i]) != signbit(b[i])) &&
                     !same_bits_at(elements, first + i))
                count(tally, first + i, distance_at(elements, first + i));
        }
    }
}

static struct distance distance_of_elements(const struct elements elements[RUNS])
{
    struct tally tally = {{EVIDENCE_VALUES}};
    if (elements[A].dtype->kind == DTYPE_FLOAT)
        count_floats(&tally, elements);
    else
        for (size_t i = 0; i < elements[A].length; i++)
            if (!same_bits_at(elements, i))
                count(&tally, i, distance_at(elements, i));
    tally.distance.absolute = tally.worst * sqrt(tally.squares);
    return tally.distance;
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

/* The values of numbers can be read without their row, which halves the cost for a small array. */
static bool find_content(struct trace *trace, const struct array *array, bool with_summary,
                         struct content *content)
{
    const struct fingerprint *known = trace_fingerprint(trace, array);
    *content = (struct content){.hash = known->hash, .place = known->place};
    return (!with_summary && array->layout->dtype->size &&
            !__builtin_mul_overflow(array->layout->length, array->layout->dtype->size,
                                    &content->bytes)) ||
           log_reader_content(trace->reader, array, content);
}

static struct distance read_and_measure(struct trace *const traces[RUNS], const struct array *a,
                                        const struct array *b, bool kept)
{
    struct content contents[RUNS];
    if (!find_content(traces[A], a, !kept, &contents[A]) ||
        !find_content(traces[B], b, !kept, &contents[B]))
        return (struct distance){EVIDENCE_NONE};
    if (!kept)
        return estimate(&contents[A].summary, &contents[B].summary);
    struct elements elements[RUNS];
    g_autofree void *x =
        log_reader_elements(traces[A]->reader, a->layout, &contents[A], &elements[A]);
    g_autofree void *y =
        log_reader_elements(traces[B]->reader, b->layout, &contents[B], &elements[B]);
    return x && y ? distance_of_elements(elements) : (struct distance){EVIDENCE_NONE};
}

struct distances *distances_new(struct trace *const traces[RUNS])
{
    struct distances *distances = g_new0(struct distances, 1);
    distances->traces = traces;
    return distances;
}

void distances_free(struct distances *distances)
{
    g_free(distances);
}

struct distance distances_between(struct distances *distances, const struct array *a,
                                  const struct array *b)
{
    const struct fingerprint *x = trace_fingerprint(distances->traces[A], a);
    const struct fingerprint *y = trace_fingerprint(distances->traces[B], b);
    if (!x || !y)
        return (struct distance){EVIDENCE_NONE};
    if (hash_equal(&x->hash, &y->hash))
        return (struct distance){EVIDENCE_SAME_BITS, .norm = x->l2};
    struct remembered *known = &distances->remembered[(a->content + 2 * b->content) % REMEMBERED];
    if (known->contents[A] != a->content || known->contents[B] != b->content) {
        *known =
            (struct remembered){{a->content, b->content},
                                read_and_measure(distances->traces, a, b, x->place && y->place)};
        known->distance.norm = fmax(x->l2, y->l2);
    }
    return known->distance;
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
