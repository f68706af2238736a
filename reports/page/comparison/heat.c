/* The blamed array's difference, as a grid. A cell is the largest difference among its elements. */
#include "reports/page/comparison/heat.h"

#include "reports/compare/element.h"
#include "reports/page/page.h"

#include <math.h>

enum { MOST_ROWS = 96, MOST_COLUMNS = 192, LONGEST_UNWRAPPED = 64 };

/* One direction of the grid. */
struct extent {
    int64_t elements, per_cell, cells;
};

static int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

static struct extent extent_of(int64_t elements, int64_t most_cells)
{
    int64_t per_cell = divide_up(elements, most_cells);
    return (struct extent){elements, per_cell, divide_up(elements, per_cell)};
}

/*
 * The elements in a row: the last axes, as many as make the picture squarest. A long vector wraps
 * at a power of ten, so that an index can be read off.
 */
static int64_t row_length(const struct layout *layout)
{
    int64_t length = layout->length, best = length, trailing = 1;
    for (int axis = layout->rank - 1; axis > 0; axis--) {
        trailing *= layout->shape[axis];
        if (trailing > 1 && MAX(trailing, length / trailing) <= MAX(best, length / best))
            best = trailing;
    }
    if (best == length && length > LONGEST_UNWRAPPED)
        return (int64_t)pow(10, round(log10(length) / 2));
    return best;
}

static void add_extent(struct json *out, const char *name, const struct extent *extent)
{
    json_begin_object(out, name);
    json_add_integer(out, "elements", extent->elements);
    json_add_integer(out, "perCell", extent->per_cell);
    json_add_integer(out, "cells", extent->cells);
    json_end(out);
}

static void add_grid(struct json *out, const struct layout *layout,
                     const struct elements elements[RUNS])
{
    struct extent across = extent_of(row_length(layout), MOST_COLUMNS);
    struct extent down = extent_of(divide_up(layout->length, across.elements), MOST_ROWS);
    g_autofree double *cells = g_new0(double, down.cells *across.cells);
    for (int64_t i = 0; i < layout->length; i++) {
        int64_t row = i / across.elements / down.per_cell;
        double *cell = &cells[row * across.cells + i % across.elements / across.per_cell];
        *cell = fmax(*cell, distance_at(elements, i));
    }
    add_extent(out, "down", &down);
    add_extent(out, "across", &across);
    json_begin_array(out, "cells");
    for (int64_t i = 0; i < down.cells * across.cells; i++)
        page_add_number(out, NULL, cells[i]);
    json_end(out);
}

static void add_worst(struct json *out, const struct finding *finding,
                      const struct elements elements[RUNS])
{
    json_begin_object(out, "worst");
    json_add_integer(out, "index", finding->distance.worst);
    element_append_index(json_member(out, "place"), finding, finding->distance.worst);
    for (int run = A; run < RUNS; run++) {
        g_autoptr(GString) value = g_string_new(NULL);
        elements_append_text(value, &elements[run], finding->distance.worst);
        json_add_text(out, run == A ? "a" : "b", value->str);
    }
    json_end(out);
}

static void add_values(struct json *out, const struct comparison *comparison,
                       const struct finding *finding)
{
    const struct array *a = finding_array(finding, A), *b = finding_array(finding, B);
    struct elements elements[RUNS];
    g_autofree void *x = log_reader_values(comparison->runs[A]->reader, a, &elements[A]);
    g_autofree void *y = log_reader_values(comparison->runs[B]->reader, b, &elements[B]);
    if (!x || !y || !elements[A].length || elements[A].length != elements[B].length)
        return;
    layout_append_list(json_member(out, "shape"), a->layout->shape, a->layout->rank);
    json_add_integer(out, "length", a->layout->length);
    json_add_integer(out, "differing", finding->distance.differing);
    add_worst(out, finding, elements);
    add_grid(out, a->layout, elements);
}

static const struct finding *blamed_array(const struct comparison *comparison)
{
    const struct finding *const findings[] = {&comparison->cause, &comparison->lead,
                                              &comparison->judgement.jump,
                                              &comparison->judgement.first_bits};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++)
        if (findings[i]->kind && distance_differs(&findings[i]->distance) &&
            finding_array(findings[i], A) && finding_array(findings[i], B))
            return findings[i];
    return NULL;
}

void page_add_heat(struct json *out, const struct comparison *comparison)
{
    const struct finding *finding = blamed_array(comparison);
    json_begin_object(out, "heat");
    json_add_flag(out, "gaps", comparison->gaps->len);
    if (finding) {
        const struct operand_ref *slot = &finding->slots[A];
        g_autofree char *name = g_strdup_printf("%s %u of %s (op %" G_GINT64_FORMAT " in A)",
                                                slot->side == INPUTS ? "input" : "output",
                                                slot->position, slot->op->name, slot->op->id);
        json_add_text(out, "array", name);
        if (finding->distance.evidence == EVIDENCE_VALUES)
            add_values(out, comparison, finding);
    }
    json_end(out);
}
