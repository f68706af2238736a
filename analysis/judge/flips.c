#include "analysis/judge/flips.h"

#include <math.h>

#define FEW_SHARE 0.02

static bool crosses(struct element input, double threshold)
{
    return input.apart > 0 && fmin(input.a, input.b) <= threshold &&
           threshold <= fmax(input.a, input.b);
}

/* A condition may be on an element's size, or on its being within an epsilon of the first. */
static bool crosses_argument(const struct op *op, struct element input)
{
    struct elements numbers;
    if (!op_argument(op, "t", &numbers) && !op_argument(op, "extra", &numbers))
        return false;
    for (size_t i = 0; i < numbers.length; i++) {
        double first = elements_number(&numbers, 0), number = elements_number(&numbers, i);
        if (crosses(input, number) || crosses(input, -number) || crosses(input, first + number) ||
            crosses(input, first - number))
            return true;
    }
    return false;
}

bool flips_straddle(const struct op *op, const struct element *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct element x = inputs[i];
        if (crosses(x, floor(2 * fmax(x.a, x.b)) / 2) || crosses_argument(op, x))
            return true;
        for (size_t j = 0; j < i; j++) {
            struct element lead = {.a = x.a - inputs[j].a, .b = x.b - inputs[j].b};
            lead.apart = fabs(lead.a - lead.b);
            if (crosses(lead, 0))
                return true;
        }
    }
    return false;
}

static bool are_tied(struct element x, struct element y)
{
    return x.apart + y.apart > 0 && fabs(fabs(x.a) - fabs(y.a)) <= x.apart + y.apart;
}

/* Along an axis of `size` elements that lie `step` apart. */
static bool picks_are_tied(const struct values *input, const struct values *picks, size_t size,
                           size_t step)
{
    for (size_t i = 0; i < picks->length; i++) {
        struct element pick = values_at(picks, i);
        if (pick.apart == 0)
            continue;
        if (!(fmin(pick.a, pick.b) >= 0 && pick.size < (double)size))
            return false;
        size_t first = i / step * step * size + i % step;
        struct element x = values_at(input, first + (size_t)pick.a * step);
        struct element y = values_at(input, first + (size_t)pick.b * step);
        if (!are_tied(x, y) && !isinf(x.apart + y.apart))
            return false;
    }
    return true;
}

/* Releases pass the axes in several ways, so every run of axes that fits the shapes is tried. */
enum fit flips_explain_picks(const struct layout *layout, const struct values *input,
                             const struct values *picks)
{
    enum fit fit = FIT_UNKNOWN;
    size_t step = 1;
    for (int last = layout->rank; last-- > 0; step *= layout->shape[last]) {
        size_t size = 1;
        for (int first = last; first >= 0; first--) {
            size *= layout->shape[first];
            if (size * picks->length != input->length)
                continue;
            if (picks_are_tied(input, picks, size, step))
                return FIT_WITHIN;
            fit = FIT_BEYOND;
        }
    }
    return fit;
}

/* The sizes that an element has in the two runs, and all between. */
struct interval {
    double low, high;
};

static int by_low(gconstpointer first, gconstpointer second)
{
    const struct interval *a = first, *b = second;
    return (a->low > b->low) - (a->low < b->low);
}

bool flips_explain_routes(const struct values *input, const struct values *results, double allowed,
                          double allowed_share)
{
    g_autoptr(GArray) flipped = g_array_new(FALSE, FALSE, sizeof(struct interval));
    bool has_noise = false;
    for (size_t i = 0; i < results->length; i++) {
        struct element result = values_at(results, i);
        if (result.apart <= allowed + allowed_share * result.size)
            continue;
        struct element x = values_at(input, i);
        g_array_append_vals(flipped, &(struct interval){fmax(0, x.size - x.apart), x.size}, 1);
        has_noise |= x.apart > 0;
    }
    g_array_sort(flipped, by_low);
    const struct interval *all = (const struct interval *)flipped->data;
    double reached = -1;
    for (guint i = 0; i < flipped->len; i++) {
        if (all[i].low > reached && (i + 1 == flipped->len || all[i + 1].low > all[i].high))
            return false;
        reached = fmax(reached, all[i].high);
    }
    return has_noise || !flipped->len;
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

bool flips_are_few(const struct values *values, double allowed)
{
    g_autofree double *apart = g_new(double, values->length + 1);
    for (size_t i = 0; i < values->length; i++)
        apart[i] = values_at(values, i).apart;
    qsort(apart, values->length, sizeof *apart, ascending);
    double total = 0;
    size_t few = (size_t)ceil(FEW_SHARE * (double)values->length);
    for (size_t i = 0; i + few < values->length; i++)
        total = hypot(total, apart[i]);
    return values->length > few && total <= allowed;
}
