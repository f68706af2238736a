#include "analysis/allowance.h"

#include <float.h>
#include <math.h>

/* One step of an op may be off by this many epsilons. Half types compute in float32, and round. */
#define STEP_EPSILONS 64
#define FINAL_EPSILONS 2
/* A sum that cancels is still off by this many epsilons of its terms. */
#define CANCELLED_EPSILONS 4
/* How much an op may magnify the relative, or the absolute, error of its inputs. */
#define RELATIVE_GAIN 100
#define ABSOLUTE_GAIN 4

static double rounding_of(double epsilon)
{
    return fmax(FINAL_EPSILONS * epsilon, STEP_EPSILONS * fmin(epsilon, FLT_EPSILON));
}

static const struct layout *layout_of(const struct finding *finding)
{
    return finding_array(finding, A)->layout;
}

static double tolerated(const struct finding *array, const struct tolerance *tolerance)
{
    const struct layout *layout = layout_of(array);
    double rtol = tolerance->chosen ? tolerance->rtol
                                    : fmax(tolerance->rtol, rounding_of(layout->dtype->epsilon));
    return rtol * array->distance.norm +
           (tolerance->atol + tolerance->resolution) * sqrt((double)layout->length);
}

double allowance_for_op(const struct finding *output, const struct inputs *inputs)
{
    const struct layout *layout = layout_of(output);
    if (!layout->dtype->epsilon)
        return 0;
    double epsilon = fmax(layout->dtype->epsilon, inputs->epsilon);
    /* Rounding grows as the root of the number of terms in each result. */
    double terms = fmax(1, (double)inputs->length / (double)layout->length);
    double relative = rounding_of(epsilon) * sqrt(terms) + RELATIVE_GAIN * inputs->error;
    double cancelled =
        terms > 1 ? CANCELLED_EPSILONS * fmin(epsilon, FLT_EPSILON) * inputs->norm : 0;
    return fmax(relative * output->distance.norm,
                cancelled + allowance_for_written(inputs->absolute_error));
}

double allowance_for_input(const struct finding *input, double worst_error)
{
    return (rounding_of(layout_of(input)->dtype->epsilon) + ABSOLUTE_GAIN * worst_error) *
           input->distance.norm;
}

double allowance_for_other_ops(const struct finding *result, const struct tolerance *tolerance,
                               double worst_error)
{
    if (!layout_of(result)->dtype->epsilon)
        return 0;
    return fmax(tolerated(result, tolerance), RELATIVE_GAIN * worst_error * result->distance.norm);
}

double allowance_for_written(double absolute_error)
{
    return ABSOLUTE_GAIN * absolute_error;
}

bool allowance_covers(double allowed, const struct finding *array,
                      const struct tolerance *tolerance)
{
    allowed += tolerance->resolution * sqrt((double)layout_of(array)->length);
    if (tolerance->chosen)
        allowed = fmax(allowed, tolerated(array, tolerance));
    return array->distance.absolute <= allowed &&
           (isfinite(array->distance.absolute) || isinf(allowed));
}

bool allowance_is_past_tolerance(const struct finding *array, const struct inputs *inputs,
                                 const struct tolerance *tolerance)
{
    /* Where terms cancel, what is left is noise on both sides, and its size means nothing. */
    bool only_noise = inputs && !tolerance->chosen &&
                      array->distance.norm <= rounding_of(inputs->epsilon) * inputs->norm &&
                      array->distance.absolute <= allowance_for_op(array, inputs);
    return array->distance.absolute > tolerated(array, tolerance) && !only_noise;
}
