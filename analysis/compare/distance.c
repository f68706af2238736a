#include "analysis/compare/distance.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define OUTSIZED 64.0
/* No tolerance is finer than this for a half type, in which one rounding can pass 1e-3. */
#define HALF_EPSILONS 2

enum { BATCH = 512, REMEMBERED = 4096 };

struct distances {
    struct loaded_run *const *runs;
    struct value_cache *values;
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
struct sums {
    struct distance distance;
    double worst, squares;
};

static void count(struct sums *sums, size_t index, double apart)
{
    if (!sums->distance.differing++)
        sums->distance.first = sums->distance.worst = (int64_t)index;
    if (apart > sums->worst) {
        sums->squares = 1 + sums->squares * (sums->worst / apart) * (sums->worst / apart);
        sums->worst = apart;
        sums->distance.worst = (int64_t)index;
    } else if (apart > 0 && isfinite(sums->worst)) {
        sums->squares += (apart / sums->worst) * (apart / sums->worst);
    }
}

static void count_floats(struct sums *sums, const struct elements elements[RUNS])
{
    const struct dtype *x = elements[A].dtype, *y = elements[B].dtype;
    for (size_t first = 0; first < elements[A].length; first += BATCH) {
        double a[BATCH], b[BATCH];
        size_t length = MIN(BATCH, elements[A].length - first);
        x->widen(elements[A].data + first * x->size, length, a);
        y->widen(elements[B].data + first * y->size, length, b);
        for (size_t i = 0; i < length; i++) {
            double apart = fabs(a[i] - b[i]);
            if (apart > 0)
                count(sums, first + i, apart);
            else if ((apart != 0 || signbit(a[i]) != signbit(b[i])) &&
                     !same_bits_at(elements, first + i))
                count(sums, first + i, distance_at(elements, first + i));
        }
    }
}

/* An element is outsized if it is far above 1 and the smallest of the others. */
static double size_limit(double smallest)
{
    return OUTSIZED * fmax(1, smallest);
}

static void trim(const struct values *values, struct distance *distance)
{
    double smallest = INFINITY, apart = 0, sizes = 0;
    for (size_t i = 0; i < values->length; i++) {
        double size = values_at(values, i).size;
        smallest = size > 0 ? MIN(smallest, size) : smallest;
    }
    double limit = size_limit(smallest);
    for (size_t i = 0; i < values->length && isfinite(limit); i++) {
        struct element element = values_at(values, i);
        double unit = MAX(limit, element.size);
        apart += (element.apart / unit) * (element.apart / unit);
        sizes += (element.size / unit) * (element.size / unit);
    }
    distance->trimmed_absolute = sizes > 0 ? sqrt(apart) * limit : distance->absolute;
    distance->trimmed_norm = sizes > 0 ? sqrt(sizes) * limit : distance->norm;
}

static struct distance measure(const struct values *values, double norm, double largest)
{
    const struct elements *elements = values->elements;
    struct sums sums = {.distance = {.evidence = EVIDENCE_VALUES, .norm = norm}};
    if (elements[A].dtype->kind == DTYPE_FLOAT && elements[B].dtype->kind == DTYPE_FLOAT)
        count_floats(&sums, elements);
    else
        for (size_t i = 0; i < values->length; i++)
            if (!same_bits_at(elements, i))
                count(&sums, i, distance_at(elements, i));
    struct distance distance = sums.distance;
    distance.trimmed_absolute = distance.absolute = sums.worst * sqrt(sums.squares);
    distance.trimmed_norm = norm;
    if (distance.absolute == 0 || isinf(distance.absolute))
        return distance;
    if (largest > OUTSIZED)
        trim(values, &distance);
    distance.peak = sums.worst / fmax(values_at(values, distance.worst).size,
                                      distance.trimmed_norm / sqrt((double)values->length));
    return distance;
}

struct distance distance_of_values(const struct values *values)
{
    struct summary a = summary_of(&values->elements[A]), b = summary_of(&values->elements[B]);
    return measure(values, fmax(a.l2, b.l2), fmax(fmax(-a.min, a.max), fmax(-b.min, b.max)));
}

double distance_trimmed_norm(const struct fingerprint *fingerprint, int64_t length)
{
    double smallest = fmin(fabs(fingerprint->min), fabs(fingerprint->max));
    double largest = fmax(fabs(fingerprint->min), fabs(fingerprint->max));
    /* A summary cannot tell outsized elements from large ones, short of a gap like a mask's. */
    return largest < OUTSIZED * OUTSIZED * size_limit(smallest)
               ? fingerprint->l2
               : fmin(fingerprint->l2, size_limit(smallest) * sqrt((double)length));
}

static struct distance estimate(struct loaded_run *const runs[RUNS], const struct array *first,
                                const struct array *second)
{
    struct content contents[RUNS];
    if (!log_reader_content(runs[A]->values, first, &contents[A]) ||
        !log_reader_content(runs[B]->values, second, &contents[B]))
        return (struct distance){.evidence = EVIDENCE_NONE};
    const struct summary *a = &contents[A].summary, *b = &contents[B].summary;
    /* No two arrays are closer than their extremes or their norms, whatever the sketches say. */
    double floor = fmax(fabs(a->l2 - b->l2), fmax(fabs(a->min - b->min), fabs(a->max - b->max)));
    double absolute =
        a->nan != b->nan || a->inf != b->inf ? INFINITY : fmax(summary_distance(a, b), floor);
    int64_t length = first->layout->length;
    return (struct distance){
        .evidence = absolute > 0 ? EVIDENCE_SKETCHES : EVIDENCE_HASHES,
        .absolute = absolute,
        .norm = fmax(a->l2, b->l2),
        .trimmed_absolute = absolute,
        .trimmed_norm = fmax(distance_trimmed_norm(first->fingerprint, length),
                             distance_trimmed_norm(second->fingerprint, length)),
        .trimmed_is_limit = true,
    };
}

static struct distance read_and_measure(struct distances *distances, const struct array *a,
                                        const struct array *b)
{
    const struct fingerprint *x = a->fingerprint;
    const struct fingerprint *y = b->fingerprint;
    double norm = fmax(x->l2, y->l2);
    double largest = fmax(fmax(-x->min, x->max), fmax(-y->min, y->max));
    g_auto(Values) values = {0};
    if (x->offset && y->offset)
        return values_load_kept(distances->values, a, b, &values)
                   ? measure(&values, norm, largest)
                   : (struct distance){.evidence = EVIDENCE_NONE};
    if (a->layout->length > SKETCH_SUMS || a->layout->dtype->kind != DTYPE_FLOAT ||
        !values_load(distances->values, a, b, &values))
        return estimate(distances->runs, a, b);
    struct distance distance = measure(&values, norm, largest);
    distance.evidence = distance.absolute > 0 ? EVIDENCE_SKETCHES : EVIDENCE_HASHES;
    return distance;
}

struct distances *distances_new(struct loaded_run *const runs[RUNS], struct value_cache *values)
{
    struct distances *distances = g_new0(struct distances, 1);
    distances->runs = runs;
    distances->values = values;
    return distances;
}

void distances_free(struct distances *distances)
{
    g_free(distances);
}

struct distance distances_between(struct distances *distances, const struct array *a,
                                  const struct array *b)
{
    const struct fingerprint *x = a->fingerprint;
    const struct fingerprint *y = b->fingerprint;
    if (!x || !y)
        return (struct distance){.evidence = EVIDENCE_NONE};
    if (hash_equal(&x->hash, &y->hash))
        return (struct distance){.evidence = EVIDENCE_SAME_BITS, .norm = x->l2};
    struct remembered *known = &distances->remembered[(a->content + 2 * b->content) % REMEMBERED];
    if (known->contents[A] != a->content || known->contents[B] != b->content)
        *known = (struct remembered){{a->content, b->content}, read_and_measure(distances, a, b)};
    return known->distance;
}

static double ratio(double absolute, double norm)
{
    return absolute == 0 || isinf(absolute) ? absolute : absolute / norm;
}

double distance_relative(const struct distance *distance)
{
    return distance->trimmed_is_limit ? ratio(distance->absolute, distance->norm)
                                      : distance_relative_limit(distance);
}

double distance_relative_limit(const struct distance *distance)
{
    return fmax(ratio(distance->absolute, distance->norm),
                ratio(distance->trimmed_absolute, distance->trimmed_norm));
}

bool distance_differs(const struct distance *distance)
{
    return distance->evidence > EVIDENCE_SAME_BITS;
}

bool distance_is_past(const struct distance *distance, const struct layout *layout,
                      const struct tolerance *tolerance)
{
    double epsilon = layout->dtype->epsilon;
    double rtol = fmax(tolerance->rtol, epsilon > FLT_EPSILON ? HALF_EPSILONS * epsilon : 0);
    double atol = (tolerance->atol + tolerance->resolution) * sqrt((double)layout->length);
    return distance->absolute > rtol * distance->norm + atol ||
           (!distance->trimmed_is_limit &&
            distance->trimmed_absolute > rtol * distance->trimmed_norm + atol);
}
