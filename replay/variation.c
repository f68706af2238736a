#include "replay/variation.h"

#include "analysis/judge/error_bounds.h"
#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"
#include "nd4j/data_types.h"

#include <math.h>

/* Every byte: a moderate number in each type of float, and no valid index. */
enum { FILLER = 0x42 };
enum { NUDGE_UNITS = 2, TIE_SPREAD = 4 };
/* Addresses have 47 bits. Those above keep apart the arrays that must not meet. */
enum { SPACE_SHIFT = 52 };

static bool is_narrow(const struct dtype *dtype)
{
    return dtype->kind == DTYPE_FLOAT && dtype->size < sizeof(double);
}

static void make_contiguous(struct layout *layout)
{
    layout->order = 'c';
    int64_t stride = 1;
    for (int i = layout->rank; i-- > 0; stride *= MAX(1, layout->shape[i]))
        layout->strides[i] = stride;
}

static bool is_scattered(const struct layout *layout)
{
    struct layout plain = *layout;
    make_contiguous(&plain);
    for (int i = 0; layout->length && i < layout->rank; i++)
        if (layout->shape[i] > 1 && layout->strides[i] != plain.strides[i])
            return true;
    return false;
}

static bool has_narrow_type(const struct layout *layout)
{
    return is_narrow(layout->dtype);
}

static const struct array *array_at(const struct op *op, unsigned index)
{
    return index < op->counts[INPUTS] ? &op->arrays[INPUTS][index]
                                      : &op->arrays[OUTPUTS][index - op->counts[INPUTS]];
}

static bool any_array(const struct op *op, bool (*test)(const struct layout *))
{
    for (unsigned i = 0; i < op_array_count(op); i++)
        if (array_at(op, i)->layout && test(array_at(op, i)->layout))
            return true;
    return false;
}

static bool are_one_view(const struct array *a, const struct array *b)
{
    return view_range(a).high && view_range(b).high && view_same(a, b);
}

/* What such an op gives depends on the order in which it happens to write. */
static bool writes_over_part(const struct op *op)
{
    for (unsigned out = 0; out < op->counts[OUTPUTS]; out++) {
        const struct array *output = &op->arrays[OUTPUTS][out];
        for (unsigned i = 0; i < op->counts[INPUTS] + out; i++)
            if (view_overlap(output, array_at(op, i)) && !are_one_view(output, array_at(op, i)))
                return true;
    }
    return false;
}

static bool has_unread_memory(const struct op *op)
{
    for (unsigned i = 0; i < op->counts[INPUTS]; i++)
        if (semantics_reading(op, i) == IGNORES)
            return true;
    for (unsigned out = 0; out < op->counts[OUTPUTS]; out++) {
        bool is_input = false;
        for (unsigned i = 0; i < op->counts[INPUTS]; i++)
            is_input |= are_one_view(&op->arrays[OUTPUTS][out], &op->arrays[INPUTS][i]);
        if (!is_input)
            return true;
    }
    return false;
}

bool variation_applies(const struct specimen *specimen, struct variation variation)
{
    const struct op *op = specimen->op;
    enum op_trait traits = semantics_of(op->name)->traits;
    /* BLAS is told types and strides by its name and arguments; generators fill memory in its
     * order. */
    bool is_fixed = specimen->is_blas || semantics_of(op->name)->op_class == CLASS_DRAWS;
    return (!variation.is_contiguous || (!is_fixed && !(traits & TRAIT_FOLLOWS_MEMORY) &&
                                         any_array(op, is_scattered) && !writes_over_part(op))) &&
           (!variation.is_float64 ||
            (!is_fixed && !(traits & TRAIT_FOLLOWS_TYPE) && any_array(op, has_narrow_type))) &&
           (!variation.is_prefilled || has_unread_memory(op));
}

/* The index of the first of an op's arrays that is this very view. */
static unsigned first_of_view(const struct op *op, unsigned index)
{
    unsigned first = 0;
    while (first < index && !are_one_view(array_at(op, first), array_at(op, index)))
        first++;
    return first;
}

struct array variation_of_array(const struct specimen *specimen, struct variation variation,
                                enum side side, unsigned position, struct layout *layout)
{
    const struct op *op = specimen->op;
    const struct array *own = &op->arrays[side][position];
    if (!own->layout)
        return (struct array){0};
    *layout = *own->layout;
    uint64_t address = (own->buffer + own->start) % (1ULL << SPACE_SHIFT);
    unsigned index = position + (side == OUTPUTS) * op->counts[INPUTS];
    /* A log has strings in row-major order, and their offsets would not fit another. */
    if (variation.is_contiguous || layout->dtype->kind == DTYPE_STRING)
        make_contiguous(layout);
    if (variation.is_contiguous || layout->dtype->kind == DTYPE_STRING || !own->buffer)
        address = (4ULL << SPACE_SHIFT) + ((1ULL + first_of_view(op, index)) << MOST_SPAN_BITS);
    else if (variation.is_float64 && is_narrow(layout->dtype))
        address = address * (sizeof(double) / layout->dtype->size) +
                  ((layout->dtype->size / 2) << SPACE_SHIFT);
    if (variation.is_float64 && is_narrow(layout->dtype))
        layout->dtype = dtype_named("float64");
    return (struct array){.layout = layout, .buffer = address};
}

static uint8_t *allocate(GPtrArray *memory, size_t bytes)
{
    uint8_t *data = g_malloc(bytes + 1);
    g_ptr_array_add(memory, data);
    return data;
}

static struct elements widen(struct elements elements, GPtrArray *memory)
{
    double *wide = (double *)allocate(memory, elements.length * sizeof *wide);
    elements.dtype->widen(elements.data, elements.length, wide);
    return (struct elements){dtype_named("float64"), elements.length, (uint8_t *)wide,
                             elements.length * sizeof *wide};
}

/*
 * Whole numbers are exact, as exponents and labels are, unless it is ties that are looked for. In
 * the first input of an op that the table does not know, they may be a singular matrix.
 */
static struct elements nudge(const struct op *op, bool is_first, struct elements elements,
                             GRand *random, GPtrArray *memory)
{
    size_t size = elements.dtype->size;
    uint8_t *data = memcpy(allocate(memory, elements.bytes), elements.data, elements.bytes);
    bool breaks_ties =
        error_bound_flips(op) || (is_first && semantics_of(op->name)->op_class == CLASS_OTHER);
    for (size_t i = 0; i < elements.length; i++) {
        double number = elements_number(&elements, i);
        if (!isfinite(number) || (number == floor(number) && !breaks_ties))
            continue;
        uint64_t bits = 0, sign = 1ULL << (8 * size - 1);
        memcpy(&bits, data + i * size, size);
        int units = g_rand_int_range(random, -NUDGE_UNITS, NUDGE_UNITS + 1);
        bits = (bits & ~sign) >= NUDGE_UNITS ? bits + units : (units < 0 ? sign : 0) | ABS(units);
        memcpy(data + i * size, &bits, size);
    }
    elements.data = data;
    return elements;
}

static bool picks_among_integers(const struct op *op, const struct dtype *dtype)
{
    enum op_class op_class = semantics_of(op->name)->op_class;
    return (op_class == CLASS_PICKS || op_class == CLASS_ROUTES) && dtype->widen &&
           dtype->kind != DTYPE_BOOL;
}

/* Spreads integers apart, in their order, so that equal ones can differ. */
static struct elements part_ties(struct elements elements, GRand *random, GPtrArray *memory)
{
    size_t size = elements.dtype->size;
    uint8_t *data = memcpy(allocate(memory, elements.bytes), elements.data, elements.bytes);
    for (size_t i = 0; i < elements.length; i++) {
        double number = elements_number(&elements, i);
        if (fabs(number) >= ldexp(1, 8 * (int)size - 1) / TIE_SPREAD - 1)
            return elements;
        int64_t spread = TIE_SPREAD * (int64_t)number + g_rand_int_range(random, 0, TIE_SPREAD);
        memcpy(data + i * size, &spread, size);
    }
    elements.data = data;
    return elements;
}

struct elements variation_of_values(const struct specimen *specimen, struct variation variation,
                                    enum side side, unsigned position, GPtrArray *memory)
{
    const struct op *op = specimen->op;
    const struct layout *layout = op->arrays[side][position].layout;
    struct elements values = side == INPUTS ? specimen->inputs[position] : (struct elements){0};
    if (!layout || !layout->length)
        return values;
    if (variation.is_prefilled && layout->dtype->size &&
        (side == OUTPUTS || semantics_reading(op, position) == IGNORES)) {
        size_t bytes = layout->length * layout->dtype->size;
        int filler = layout->dtype->kind == DTYPE_BOOL ? true : FILLER;
        return (struct elements){layout->dtype, layout->length,
                                 memset(allocate(memory, bytes), filler, bytes), bytes};
    }
    if (values.data && variation.nudge) {
        g_autoptr(GRand) random = g_rand_new_with_seed(variation.nudge * 7919 + position);
        if (layout->dtype->kind == DTYPE_FLOAT)
            values = nudge(op, position == 0, values, random, memory);
        else if (position == 0 && picks_among_integers(op, layout->dtype))
            values = part_ties(values, random, memory);
    }
    return values.data && variation.is_float64 && is_narrow(layout->dtype) ? widen(values, memory)
                                                                           : values;
}

static bool is_in_float32(const struct layout *layout)
{
    return layout->dtype == dtype_named("float32");
}

/* An op in float32 rounds its "t" arguments, so one in float64 must be given them rounded. */
static struct elements vary_numbers(const struct op *op, struct variation variation,
                                    struct elements numbers, GPtrArray *memory)
{
    if (any_array(op, is_in_float32) && (variation.is_float64 || variation.nudge)) {
        float *narrow = (float *)allocate(memory, numbers.length * sizeof *narrow);
        for (size_t i = 0; i < numbers.length; i++)
            narrow[i] = (float)elements_number(&numbers, i);
        numbers = (struct elements){dtype_named("float32"), numbers.length, (uint8_t *)narrow,
                                    numbers.length * sizeof *narrow};
    }
    g_autoptr(GRand) random = variation.nudge ? g_rand_new_with_seed(variation.nudge) : NULL;
    return widen(random ? nudge(op, false, numbers, random, memory) : numbers, memory);
}

static struct elements widen_types(struct elements numbers, GPtrArray *memory)
{
    int32_t *wide = (int32_t *)allocate(memory, numbers.length * sizeof *wide);
    for (size_t i = 0; i < numbers.length; i++) {
        const struct dtype *dtype = data_type_numbered(elements_number(&numbers, i));
        wide[i] = dtype ? data_type_number(is_narrow(dtype) ? dtype_named("float64") : dtype) : 0;
    }
    return (struct elements){dtype_named("int32"), numbers.length, (uint8_t *)wide,
                             numbers.length * sizeof *wide};
}

struct elements variation_of_argument(const struct specimen *specimen, struct variation variation,
                                      const struct argument *argument, GPtrArray *memory)
{
    struct elements numbers = argument_elements(argument);
    if (g_str_equal(argument->name, "t") && numbers.dtype->kind == DTYPE_FLOAT)
        return vary_numbers(specimen->op, variation, numbers, memory);
    if (variation.is_float64 && g_str_equal(argument->name, "d"))
        return widen_types(numbers, memory);
    return variation.is_float64 && is_narrow(numbers.dtype) ? widen(numbers, memory) : numbers;
}
