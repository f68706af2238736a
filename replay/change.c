#include "replay/change.h"

#include "analysis/judge/error_bounds.h"
#include "analysis/ops/semantics.h"

#include <float.h>
#include <math.h>

/* A change of the inputs moves a result in one direction, and rounding may take any. */
#define NUDGE_MARGIN 32

#define NEARLY_ALL 0.99
#define FLOAT16_MOST 65520.0
#define FLOAT16_LEAST 0x1p-14

static bool is_float16(const struct dtype *dtype)
{
    return dtype == dtype_named("float16");
}

static struct distance distance_between(const struct elements *a, const struct elements *b)
{
    if (!b->dtype)
        return (struct distance){EVIDENCE_HASHES, INFINITY, .differing = (int64_t)a->length};
    if (a->dtype == b->dtype && a->bytes == b->bytes &&
        (!a->bytes || memcmp(a->data, b->data, a->bytes) == 0))
        return (struct distance){.evidence = EVIDENCE_SAME_BITS};
    return distance_of_values(&(struct values){{*a, *b}, .length = a->length});
}

/*
 * What is too large for a type has rightly become infinite in it. And an op that writes the largest
 * number of its type, as a maximum of nothing does, means the same by that in any type.
 */
static void narrow_extremes(const struct elements *narrow, double *numbers)
{
    double most = is_float16(narrow->dtype) ? FLOAT16_MOST : FLT_MAX;
    for (size_t i = 0; i < narrow->length; i++) {
        double own = elements_number(narrow, i);
        if (fabs(numbers[i]) == DBL_MAX && own / copysign(most, numbers[i]) > NEARLY_ALL)
            numbers[i] = own;
        else if (fabs(numbers[i]) > most)
            numbers[i] = copysign(INFINITY, numbers[i]);
    }
}

static double allowed_for(const struct specimen *specimen, unsigned position, double norm)
{
    const struct op *op = specimen->op;
    const struct layout *layout = op->arrays[OUTPUTS][position].layout;
    const struct dtype *dtype = layout->dtype;
    if (!dtype->epsilon)
        return 0;
    double least = is_float16(dtype)               ? FLOAT16_LEAST
                   : dtype->size == sizeof(double) ? DBL_MIN
                                                   : FLT_MIN;
    return error_bound_on_equal_inputs(specimen->reader, op, layout, norm) + dtype->epsilon * norm +
           least * sqrt((double)layout->length);
}

static double relative_error(const struct distance *distance)
{
    return isinf(distance->absolute) ? INFINITY : error_bound_measure(distance);
}

static double number_at(const struct elements *elements, int64_t index)
{
    return elements->dtype && elements->dtype->widen ? elements_number(elements, index) : NAN;
}

struct change change_between(const struct specimen *specimen, const struct elements *before,
                             const struct elements *after)
{
    struct change change = {0};
    for (unsigned i = 0; i < specimen->op->counts[OUTPUTS] && semantics_writes(specimen->op); i++) {
        if (!before[i].dtype || !before[i].length)
            continue;
        struct elements other = after[i];
        g_autofree double *wide = other.dtype && other.dtype != before[i].dtype
                                      ? g_memdup2(other.data, other.bytes)
                                      : NULL;
        if (wide) {
            narrow_extremes(&before[i], wide);
            other.data = (const uint8_t *)wide;
        }
        struct distance distance = distance_between(&before[i], &other);
        if (distance.absolute == 0)
            continue;
        double error = relative_error(&distance);
        bool is_past =
            isinf(error) || error * distance.norm > allowed_for(specimen, i, distance.norm);
        if (is_past && (!change.is_past || distance_relative(&distance) > change.error))
            change = (struct change){
                true,
                i,
                distance_relative(&distance),
                distance.differing,
                distance.worst,
                {number_at(&before[i], distance.worst), number_at(&other, distance.worst)}};
    }
    return change;
}

bool change_is_like(const struct change *change, const struct elements *before,
                    const struct elements *nudged)
{
    if (!before[change->position].dtype)
        return false;
    struct distance moved = distance_between(&before[change->position], &nudged[change->position]);
    double error = distance_relative(&moved);
    return isinf(error) ? isinf(change->error) : change->error <= NUDGE_MARGIN * error;
}
