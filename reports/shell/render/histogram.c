#include "reports/shell/render/histogram.h"

#include "base/text.h"
#include "reports/common/json.h"
#include "reports/shell/render/table.h"

#include <math.h>

enum { LONGEST_BAR = 40 };

struct histogram {
    int bins;
    double low, high;
    int64_t counts[MOST_BINS], finite, nan, inf;
};

static double number_at(const struct slice *slice, int64_t index)
{
    return elements_number(slice->elements, slice_index(slice, index));
}

static double edge_of(const struct histogram *histogram, int bin)
{
    double low = histogram->low, high = histogram->high;
    double width = isfinite(high - low) ? (high - low) / histogram->bins : NAN;
    double share = (double)bin / histogram->bins;
    return bin == histogram->bins ? high
           : isnan(width)         ? low * (1 - share) + high * share
                                  : low + bin * width;
}

/* The last bin holds its upper edge too. */
static int bin_of(const struct histogram *histogram, double number)
{
    int first = 0, last = histogram->bins - 1;
    while (first < last) {
        int middle = (first + last + 1) / 2;
        if (number < edge_of(histogram, middle))
            last = middle - 1;
        else
            first = middle;
    }
    return first;
}

static void fill(struct histogram *histogram, const struct slice *slice)
{
    for (int64_t i = 0; i < slice->length; i++) {
        double number = number_at(slice, i);
        if (!isfinite(number)) {
            ++*(isnan(number) ? &histogram->nan : &histogram->inf);
            continue;
        }
        histogram->low = histogram->finite ? MIN(histogram->low, number) : number;
        histogram->high = histogram->finite++ ? MAX(histogram->high, number) : number;
    }
    if (histogram->low == histogram->high) {
        histogram->low -= 0.5;
        histogram->high += 0.5;
    }
    for (int64_t i = 0; i < slice->length; i++)
        if (isfinite(number_at(slice, i)))
            histogram->counts[bin_of(histogram, number_at(slice, i))]++;
    histogram->bins = histogram->finite ? histogram->bins : 0;
}

static void add_members(struct json *out, const struct histogram *histogram)
{
    json_begin_array(out, "edges");
    for (int bin = 0; histogram->bins && bin <= histogram->bins; bin++)
        number_append_json(json_member(out, NULL), edge_of(histogram, bin));
    json_end(out);
    json_begin_array(out, "counts");
    for (int bin = 0; bin < histogram->bins; bin++)
        json_add_integer(out, NULL, histogram->counts[bin]);
    json_end(out);
    json_add_integer(out, "nan", histogram->nan);
    json_add_integer(out, "inf", histogram->inf);
}

static void add_odd_row(struct table *table, const char *name, int64_t count)
{
    if (!count)
        return;
    table_add(table, STYLE_PROBLEM, "%s", name);
    table_take(table, STYLE_PLAIN, NULL);
    table_take(table, STYLE_PROBLEM, text_count(count, NULL));
    table_take(table, STYLE_PLAIN, NULL);
}

static void print(const struct histogram *histogram)
{
    int64_t tallest = 1;
    for (int bin = 0; bin < histogram->bins; bin++)
        tallest = MAX(tallest, histogram->counts[bin]);
    g_autoptr(Table) table = TABLE(0, ">from", ">to", ">count", "");
    for (int bin = 0; bin < histogram->bins; bin++) {
        int64_t count = histogram->counts[bin];
        table_add(table, STYLE_PLAIN, "%.6g", edge_of(histogram, bin));
        table_add(table, STYLE_PLAIN, "%.6g", edge_of(histogram, bin + 1));
        table_add_count(table, count);
        table_take(table, STYLE_PLAIN,
                   g_strnfill((count * LONGEST_BAR + tallest - 1) / tallest, '#'));
    }
    add_odd_row(table, "NaN", histogram->nan);
    add_odd_row(table, "Inf", histogram->inf);
}

void histogram_show(const struct slice *slice, int bins, struct json *json)
{
    struct histogram histogram = {.bins = bins};
    fill(&histogram, slice);
    if (json)
        add_members(json, &histogram);
    else
        print(&histogram);
}
