/* An array is shown as a matrix whose columns are its last axis: whole, or a window of it. */
#include "reports/page/comparison/operands.h"

#include "analysis/ops/semantics.h"
#include "reports/page/page.h"

enum { WHOLE_ELEMENTS = 64, WHOLE_COLUMNS = 16, WINDOW = 5, MOST_ARRAYS = 8, MOST_ARGUMENTS = 64 };

/* The worst element of the blamed array. */
struct focus {
    const struct layout *layout; /* NULL if there is none */
    int64_t coordinates[LAYOUT_MAX_RANK];
};

/*
 * Along the axes that an array shares with the blamed one, counted from the last, it is where the
 * worst element is. So the inputs of a matmul show the row and the column that made that.
 */
static int64_t index_near(const struct focus *focus, const struct layout *layout)
{
    int64_t index = 0;
    for (int axis = 0; focus->layout && axis < layout->rank; axis++) {
        int other = axis + focus->layout->rank - layout->rank;
        bool is_shared = other >= 0 && focus->layout->shape[other] == layout->shape[axis];
        index = index * layout->shape[axis] + (is_shared ? focus->coordinates[other] : 0);
    }
    return index;
}

static int64_t window_start(int64_t centre, int64_t size, int64_t whole)
{
    return CLAMP(centre - size / 2, 0, whole - size);
}

static void add_window(struct json *out, const struct layout *layout,
                       const struct elements *elements, int64_t centre)
{
    int64_t columns = layout->rank ? layout->shape[layout->rank - 1] : 1;
    int64_t rows = layout->length / columns;
    bool is_whole = layout->length <= WHOLE_ELEMENTS && columns <= WHOLE_COLUMNS;
    int64_t across = is_whole ? columns : MIN(columns, WINDOW);
    int64_t down = is_whole ? rows : MIN(rows, WINDOW);
    int64_t left = window_start(centre % columns, across, columns);
    int64_t top = window_start(centre / columns, down, rows);
    json_add_flag(out, "whole", across * down == layout->length);
    json_add_integer(out, "top", top);
    json_add_integer(out, "left", left);
    json_begin_array(out, "cells");
    g_autoptr(GString) text = g_string_new(NULL);
    for (int64_t row = top; row < top + down; row++) {
        json_begin_array(out, NULL);
        for (int64_t column = left; column < left + across; column++) {
            elements_append_text(g_string_truncate(text, 0), elements, row * columns + column);
            json_add_text(out, NULL, text->str);
        }
        json_end(out);
    }
    json_end(out);
}

static void add_array(struct json *out, struct log_reader *reader, const struct array *array,
                      const struct focus *focus)
{
    const struct layout *layout = array->layout;
    struct content content;
    struct elements elements;
    if (array->missing)
        json_add_text(out, "missing", missing_name(array->missing));
    if (!layout)
        return;
    json_add_text(out, "dtype", layout->dtype->name);
    layout_append_list(json_member(out, "shape"), layout->shape, layout->rank);
    layout_append_list(json_member(out, "strides"), layout->strides, layout->rank);
    if (!log_reader_content(reader, array, &content) || !layout->length)
        return;
    if (content.summary.has_numbers) {
        page_add_number(out, "min", content.summary.min);
        page_add_number(out, "max", content.summary.max);
    }
    json_add_integer(out, "nonfinite", content.summary.nan + content.summary.inf);
    g_autofree void *values = log_reader_elements(reader, layout, &content, &elements);
    if (values)
        add_window(out, layout, &elements, index_near(focus, layout));
}

static void add_arguments(struct json *out, const struct op *op)
{
    json_begin_array(out, "arguments");
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; op->arguments && i < op->arguments->len; i++) {
        const struct argument *list = &g_array_index(op->arguments, struct argument, i);
        struct elements elements = argument_elements(list);
        for (size_t index = 0; index < MIN(elements.length, MOST_ARGUMENTS); index++) {
            const char *name = semantics_argument_name(op, list->name, index);
            g_string_printf(text, "%s = ", name);
            elements_append_text(text, &elements, index);
            if (index + 1 == MOST_ARGUMENTS && elements.length > MOST_ARGUMENTS)
                g_string_append(text, ", and more");
            json_add_text(out, NULL, text->str);
        }
    }
    json_end(out);
}

static void add_op(struct json *out, struct log_reader *reader, const struct op *op,
                   const struct operand_ref *slot, const struct focus *focus)
{
    json_begin_object(out, NULL);
    json_add_text(out, "name", op->name);
    json_add_integer(out, "id", op->id);
    add_arguments(out, op);
    json_add_integer(out, "arrayCount", op_array_count(op));
    json_begin_object(out, "arrays");
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++) {
            bool is_blamed = slot->op == op && slot->side == side && slot->position == i;
            if (i >= MOST_ARRAYS && !is_blamed)
                continue;
            g_autofree char *name = g_strdup_printf("%s %u", side_noun(side), i);
            json_begin_object(out, name);
            add_array(out, reader, &op->arrays[side][i], focus);
            if (is_blamed && focus->layout && op->arrays[side][i].layout)
                json_add_integer(out, "worst", index_near(focus, op->arrays[side][i].layout));
            json_end(out);
        }
    }
    json_end(out);
    json_end(out);
}

void page_add_operands(struct json *out, const struct comparison *comparison,
                       const struct finding *finding)
{
    const struct array *blamed = finding_array(finding, A);
    struct focus focus = {0};
    if (blamed && blamed->layout && blamed->layout->length &&
        finding->distance.evidence == EVIDENCE_VALUES && distance_differs(&finding->distance))
        layout_coordinates(focus.layout = blamed->layout, finding->distance.worst,
                           focus.coordinates);
    json_begin_array(out, "blamed");
    for (int run = A; run < RUNS; run++) {
        if (finding->ops[run])
            add_op(out, comparison->runs[run]->reader, finding->ops[run], &finding->slots[run],
                   &focus);
        else
            json_add_null(out, NULL);
    }
    json_end(out);
}
