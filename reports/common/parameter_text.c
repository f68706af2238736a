#include "reports/common/parameter_text.h"

#include "analysis/ops/overlap.h"

/* The first and last parameters that an array reaches into. */
struct ends {
    const struct parameter *first, *last;
    bool is_whole; /* it has all of both, and all between */
};

static struct range range_of(const struct parameter *parameter)
{
    uint64_t low = parameter->buffer + parameter->start;
    return (struct range){low, low + parameter_bytes(parameter)};
}

/*
 * A vector's memory may since have been freed and handed out again. An array counts as a view of it
 * if its buffer is the vector's or, where that is not known, if it begins and ends as a part does.
 */
static bool is_view(const struct array *array, const struct ends *ends)
{
    const struct parameter *first = ends->first;
    if (first->layout.dtype != array->layout->dtype)
        return false;
    if (array->buffer_bytes)
        return array->buffer == first->buffer && array->buffer_bytes == first->buffer_bytes;
    struct range range = view_range(array);
    return (range.low == range_of(first).low || range.low == first->buffer) &&
           (range.high == range_of(ends->last).high ||
            range.high == first->buffer + first->buffer_bytes);
}

static bool find_ends(const GArray *parameters, const struct array *array, struct ends *ends)
{
    struct range range = view_range(array);
    *ends = (struct ends){0};
    for (guint i = 0; i < parameters->len; i++) {
        const struct parameter *parameter = &g_array_index(parameters, struct parameter, i);
        if (range_of(parameter).high <= range.low || range_of(parameter).low >= range.high)
            continue;
        ends->first = ends->first ?: parameter;
        ends->last = parameter;
    }
    if (!ends->first || !is_view(array, ends))
        return false;
    ends->is_whole = range.low <= range_of(ends->first).low &&
                     range.high >= range_of(ends->last).high && view_is_dense(array);
    return true;
}

static uint64_t address_of(const struct array *array, int64_t index)
{
    const struct layout *layout = array->layout;
    int64_t coordinates[LAYOUT_MAX_RANK];
    layout_coordinates(layout, index, coordinates);
    uint64_t address = array->buffer + array->start;
    for (int i = 0; i < layout->rank; i++)
        address += (uint64_t)coordinates[i] * layout->strides[i] * layout->dtype->size;
    return address;
}

char *parameter_text(struct log_reader *reader, const struct op *op, const struct array *array,
                     int64_t index)
{
    g_autoptr(GArray) parameters = log_reader_parameters(reader, op, array);
    struct ends ends;
    if (!find_ends(parameters, array, &ends) || index < 0 || index >= array->layout->length)
        return NULL;
    uint64_t address = address_of(array, index);
    for (const struct parameter *parameter = ends.first; parameter <= ends.last; parameter++) {
        int64_t element = parameter_element_at(parameter, address);
        if (element < 0)
            continue;
        GString *text = g_string_new(parameter->is_gradient ? "the gradient of " : "");
        layout_append_coordinates(g_string_append(text, parameter->name), &parameter->layout,
                                  element);
        g_string_append_printf(text, " of layer '%s'", parameter->layer);
        return g_string_free(text, FALSE);
    }
    return NULL;
}

char *parameter_range_text(struct log_reader *reader, const struct op *op,
                           const struct array *array)
{
    g_autoptr(GArray) parameters = log_reader_parameters(reader, op, array);
    struct ends ends;
    if (!find_ends(parameters, array, &ends))
        return NULL;
    bool is_one = ends.first == ends.last;
    GString *text = g_string_new(ends.is_whole ? "" : "part of ");
    if (ends.first->is_gradient)
        g_string_append(text, is_one ? "the gradient of " : "the gradients of ");
    g_string_append_printf(text, "%s of layer '%s'", ends.first->name, ends.first->layer);
    if (!is_one)
        g_string_append_printf(text, " to %s of layer '%s'", ends.last->name, ends.last->layer);
    return g_string_free(text, FALSE);
}
