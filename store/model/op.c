#include "store/model/op.h"

#include "base/text.h"

#include <string.h>

struct op *op_new(void)
{
    struct op *op = g_new0(struct op, 1);
    op->duration_ns = op->cpu_ns = op->wait_ns = op->gap_ns = NO_TIME;
    op->iteration = NO_ITERATION;
    return op;
}

void op_free(struct op *op)
{
    if (!op)
        return;
    g_clear_pointer(&op->arguments, g_array_unref);
    g_free(op->arrays[INPUTS]);
    g_free(op->arrays[OUTPUTS]);
    g_free(op->error);
    g_free(op);
}

void op_add_array(struct op *op, enum side side, const struct array *array)
{
    op->arrays[side] = g_renew(struct array, op->arrays[side], op->counts[side] + 1);
    op->arrays[side][op->counts[side]++] = *array;
}

static void argument_clear(gpointer argument)
{
    g_bytes_unref(((struct argument *)argument)->data);
}

GArray *arguments_new(void)
{
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(struct argument));
    g_array_set_clear_func(arguments, argument_clear);
    return arguments;
}

void arguments_add(GArray *arguments, const char *name, const struct elements *elements)
{
    struct argument argument = {g_intern_string(name), elements->dtype,
                                g_bytes_new(elements->data, elements->bytes)};
    g_array_append_val(arguments, argument);
}

struct elements argument_elements(const struct argument *argument)
{
    struct elements elements = {.dtype = argument->dtype};
    elements.data = g_bytes_get_data(argument->data, &elements.bytes);
    elements.length = elements.bytes / argument->dtype->size;
    return elements;
}

void op_add_argument(struct op *op, const char *name, const struct elements *elements)
{
    if (!op->arguments)
        op->arguments = arguments_new();
    arguments_add(op->arguments, name, elements);
}

bool op_argument(const struct op *op, const char *name, struct elements *elements)
{
    for (guint i = 0; op->arguments && i < op->arguments->len; i++) {
        const struct argument *argument = &g_array_index(op->arguments, struct argument, i);
        if (strcmp(argument->name, name) == 0) {
            *elements = argument_elements(argument);
            return true;
        }
    }
    return false;
}

static bool reach_is_sound(const struct layout *layout)
{
    /* More than any address space, and little enough to count in bytes. */
    const int64_t most = INT64_C(1) << 56;
    int64_t reach = 0, step;
    for (int i = 0; i < layout->rank; i++)
        if (__builtin_mul_overflow(layout->shape[i] - 1, layout->strides[i], &step) ||
            step < -most || step > most || (reach += ABS(step)) > most)
            return false;
    return true;
}

bool layout_is_sound(const struct layout *layout)
{
    int64_t length = layout->length != 0;
    for (int i = 0; i < layout->rank; i++)
        if (layout->shape[i] < 0 || __builtin_mul_overflow(length, layout->shape[i], &length))
            return false;
    return layout->length == length && (length == 0 || reach_is_sound(layout));
}

bool layout_same_shape(const struct layout *a, const struct layout *b)
{
    return a->rank == b->rank && a->length == b->length &&
           memcmp(a->shape, b->shape, a->rank * sizeof a->shape[0]) == 0;
}

void layout_append_list(GString *out, const int64_t *numbers, int rank)
{
    g_string_append_c(out, '[');
    for (int i = 0; i < rank; i++)
        text_append_integer(i ? g_string_append_c(out, ',') : out, numbers[i]);
    g_string_append_c(out, ']');
}

void layout_coordinates(const struct layout *layout, int64_t index, int64_t *coordinates)
{
    for (int i = layout->rank - 1; i >= 0; index /= layout->shape[i--])
        coordinates[i] = index % layout->shape[i];
}

void layout_append_coordinates(GString *out, const struct layout *layout, int64_t index)
{
    int64_t coordinates[LAYOUT_MAX_RANK];
    layout_coordinates(layout, index, coordinates);
    layout_append_list(out, coordinates, layout->rank);
}

void op_append_arguments(GString *out, const struct op *op, size_t most)
{
    for (guint i = 0; op->arguments && i < op->arguments->len; i++) {
        const struct argument *argument = &g_array_index(op->arguments, struct argument, i);
        struct elements elements = argument_elements(argument);
        if (!elements.length)
            continue;
        g_string_append_printf(out, " %s=[", argument->name);
        for (size_t at = 0; at < MIN(elements.length, most); at++)
            elements_append_text(at ? g_string_append_c(out, ',') : out, &elements, at);
        g_string_append(out, elements.length > most ? ",...]" : "]");
    }
}

const char *side_noun(enum side side)
{
    return side == INPUTS ? "input" : "output";
}

const char *side_name(enum side side)
{
    return side == INPUTS ? "inputs" : "outputs";
}

const char *op_status_name(enum op_status status)
{
    static const char *const names[OP_STATUSES] = {"ok", "failed", "crashed", "unfinished"};
    return names[status];
}

const char *missing_name(enum missing missing)
{
    static const char *const names[MISSING_KINDS] = {
        NULL, "omitted", "absent", "unreadable", "too_large", "lost", "on_device", "opaque",
    };
    return names[missing];
}
