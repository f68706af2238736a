#include "analysis/threshold.h"

#include "analysis/ops/semantics.h"

#include <math.h>

/* At most this share of an array's elements, or this many, can have flipped. */
#define FEW_SHARE 0.02
#define FEW 4
/* An input is at a threshold of zero, or near a pole, if the noise is this much of its size. */
#define NOISE_SHARE 1e-3

struct values {
    struct elements elements[RUNS];
    void *memory[RUNS];
};

static void values_clear(struct values *values)
{
    g_free(values->memory[A]);
    g_free(values->memory[B]);
}
typedef struct values Values;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Values, values_clear)

static bool load(struct trace *const traces[RUNS], const struct finding *place,
                 struct values *values)
{
    for (int run = A; run < RUNS; run++) {
        const struct array *array = finding_array(place, run);
        if (!array || !array->layout || !array->layout->dtype->widen)
            return false;
        values->memory[run] = log_reader_values(traces[run]->reader, array, &values->elements[run]);
        if (!values->memory[run])
            return false;
    }
    return values->elements[A].length == values->elements[B].length;
}

struct outlier {
    size_t index;
    double apart;
};

static int nearest_first(gconstpointer first, gconstpointer second)
{
    const struct outlier *a = first, *b = second;
    return (a->apart > b->apart) - (a->apart < b->apart);
}

/* The fewest elements without which the rest is within `allowed`. */
static GArray *find_outliers(const struct elements elements[RUNS], double allowed)
{
    GArray *outliers = g_array_new(FALSE, FALSE, sizeof(struct outlier));
    for (size_t i = 0; i < elements[A].length; i++) {
        struct outlier element = {i, distance_at(elements, i)};
        if (element.apart > 0)
            g_array_append_val(outliers, element);
    }
    g_array_sort(outliers, nearest_first);
    guint within = 0;
    for (double total = 0; within < outliers->len; within++)
        if ((total = hypot(total, g_array_index(outliers, struct outlier, within).apart)) > allowed)
            break;
    return g_array_remove_range(outliers, 0, within);
}

static void drop_those_at_zero(GArray *outliers, const struct elements input[RUNS])
{
    for (guint i = outliers->len; i-- > 0;) {
        size_t index = g_array_index(outliers, struct outlier, i).index;
        double size =
            fmax(fabs(elements_number(&input[A], index)), fabs(elements_number(&input[B], index)));
        if (size > 0 && distance_at(input, index) >= NOISE_SHARE * size)
            g_array_remove_index_fast(outliers, i);
    }
}

static bool are_few(const GArray *outliers, size_t length)
{
    return outliers->len <= MAX(FEW, FEW_SHARE * (double)length);
}

bool threshold_explains(struct trace *const traces[RUNS], const struct finding *output,
                        double allowed)
{
    /* A comparison or a cast makes whole numbers out of noisy ones, and so it chooses too. */
    const struct op *op = output->ops[A];
    bool chooses = reads_to_choose(op) || finding_array(output, A)->layout->dtype->epsilon == 0;
    g_auto(Values) results = {0};
    if (!load(traces, output, &results))
        return chooses || reads_near_zero(op);
    size_t length = results.elements[A].length;
    g_autoptr(GArray) outliers = find_outliers(results.elements, allowed);
    if (!are_few(outliers, length))
        return false;

    for (unsigned position = 0; !chooses && position < op->counts[INPUTS]; position++) {
        struct finding place = finding_about_array(FINDING_NONE, output->ops, INPUTS, position);
        g_auto(Values) input = {0};
        if (reads_input(op, position) == READS && load(traces, &place, &input) &&
            input.elements[A].length == length)
            drop_those_at_zero(outliers, input.elements);
    }
    return chooses || outliers->len == 0;
}

bool threshold_has_few_outliers(struct trace *const traces[RUNS], const struct finding *array,
                                double allowed)
{
    g_auto(Values) values = {0};
    if (!load(traces, array, &values))
        return false;
    g_autoptr(GArray) outliers = find_outliers(values.elements, allowed);
    return (double)outliers->len <= FEW_SHARE * (double)values.elements[A].length;
}
