#include "store/model/dtype.h"

#include "base/cursor.h"
#include "base/dtypes.h"
#include "base/shortest.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

static double from_bfloat16(uint16_t bits)
{
    union {
        uint32_t bits;
        float number;
    } wide = {.bits = (uint32_t)bits << 16};
    return wide.number;
}

static double from_float16(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                       : exponent == 0  ? ldexp(fraction, -24)
                                        : ldexp(fraction | 0x400, exponent - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

#define DEFINE_WIDEN(name, type, convert)                                                          \
    static void widen_##name(const void *elements, size_t count, double *out)                      \
    {                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            type element;                                                                          \
            memcpy(&element, (const char *)elements + i * sizeof element, sizeof element);         \
            out[i] = convert;                                                                      \
        }                                                                                          \
    }

DEFINE_WIDEN(float16, uint16_t, from_float16(element))
DEFINE_WIDEN(bfloat16, uint16_t, from_bfloat16(element))
DEFINE_WIDEN(float32, float, element)
DEFINE_WIDEN(float64, double, element)
DEFINE_WIDEN(int8, int8_t, element)
DEFINE_WIDEN(int16, int16_t, element)
DEFINE_WIDEN(int32, int32_t, element)
DEFINE_WIDEN(int64, int64_t, (double)element)
DEFINE_WIDEN(uint8, uint8_t, element)
DEFINE_WIDEN(uint16, uint16_t, element)
DEFINE_WIDEN(uint32, uint32_t, element)
DEFINE_WIDEN(uint64, uint64_t, (double)element)
DEFINE_WIDEN(bool, uint8_t, element != 0)

#define widen_utf8 NULL

#define PLAIN_ROW(name, kind, bytes, epsilon, ...) {#name, kind, bytes, epsilon, widen_##name},
static const struct dtype dtypes[] = {EACH_DTYPE(PLAIN_ROW)};

/* Row for row, each type held in 64 bits. Only those that dtype_widened() returns are used. */
#define WIDENED_ROW(name, kind, bytes, epsilon, ...)                                               \
    {#name "+", kind, sizeof(uint64_t), epsilon,                                                   \
     (kind) == DTYPE_FLOAT    ? widen_float64                                                      \
     : (kind) == DTYPE_SIGNED ? widen_int64                                                        \
                              : widen_uint64},
static const struct dtype widened[] = {EACH_DTYPE(WIDENED_ROW)};

static bool is_narrow_number(const struct dtype *dtype)
{
    return dtype->kind != DTYPE_BOOL && dtype->kind != DTYPE_STRING &&
           dtype->size < sizeof(uint64_t);
}

const struct dtype *dtype_widened(const struct dtype *dtype)
{
    return is_narrow_number(dtype) ? &widened[dtype - dtypes] : dtype;
}

const struct dtype *dtype_named(const char *name)
{
    for (const struct dtype *dtype = dtypes; dtype < dtypes + G_N_ELEMENTS(dtypes); dtype++) {
        if (g_strcmp0(dtype->name, name) == 0)
            return dtype;
        if (g_strcmp0(dtype_widened(dtype)->name, name) == 0)
            return dtype_widened(dtype);
    }
    return NULL;
}

static bool strings_are_sound(const struct elements *strings)
{
    struct cursor cursor = cursor_over(strings->data, strings->bytes);
    uint64_t end = cursor_uint(&cursor, sizeof end);
    if (end != 0)
        return false;
    for (size_t i = 0; i < strings->length && !cursor.failed; i++) {
        uint64_t next = cursor_uint(&cursor, sizeof next);
        if (next < end)
            return false;
        end = next;
    }
    return !cursor.failed && end == cursor_left(&cursor);
}

bool elements_are_sound(const struct elements *elements)
{
    size_t size = elements->dtype->size;
    if (elements->length == 0)
        return elements->bytes == 0;
    if (elements->dtype->kind == DTYPE_STRING)
        return strings_are_sound(elements);
    return elements->bytes % size == 0 && elements->bytes / size == elements->length;
}

const uint8_t *elements_at(const struct elements *elements, size_t index, size_t *size)
{
    if (elements->dtype->kind != DTYPE_STRING) {
        *size = elements->dtype->size;
        return elements->data + index * *size;
    }
    uint64_t bounds[2];
    memcpy(bounds, elements->data + index * sizeof(uint64_t), sizeof bounds);
    *size = bounds[1] - bounds[0];
    return elements->data + (elements->length + 1) * sizeof(uint64_t) + bounds[0];
}

double elements_number(const struct elements *elements, size_t index)
{
    double number;
    elements->dtype->widen(elements->data + index * elements->dtype->size, 1, &number);
    return number;
}

static void append_shortest(GString *out, double number, bool single)
{
    char text[SHORTEST_BYTES];
    double size = fabs(number);
    bool is_plain = size == 0 || (size >= 1e-4 && size < (single ? 1e7 : 1e15));
    size_t length = (is_plain ? shortest_plain : shortest_scientific)(
        text, number, single ? PRECISION_SINGLE : PRECISION_DOUBLE);
    g_string_append_len(out, text, (gssize)length);
    /* Parsers take "-0" for the integer 0. */
    if (size == 0 && signbit(number))
        g_string_append(out, ".0");
}

static const char *nonfinite_name(double number)
{
    return isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
}

void number_append_text(GString *out, double number, const struct dtype *dtype)
{
    if (isfinite(number))
        append_shortest(out, number, dtype->kind == DTYPE_FLOAT && dtype->size < sizeof(double));
    else
        g_string_append(out, nonfinite_name(number));
}

void number_append_json(GString *out, double number)
{
    if (isfinite(number))
        append_shortest(out, number, false);
    else
        text_append_json(out, nonfinite_name(number), -1);
}

void elements_append_json(GString *out, const struct elements *elements, size_t index)
{
    size_t size;
    const uint8_t *element = elements_at(elements, index, &size);
    struct cursor cursor = cursor_over(element, size);
    switch (elements->dtype->kind) {
    case DTYPE_FLOAT:
        number_append_json(out, elements_number(elements, index));
        break;
    case DTYPE_SIGNED: {
        size_t spare_bits = 64 - 8 * size;
        int64_t extended = (int64_t)(cursor_uint(&cursor, size) << spare_bits) >> spare_bits;
        text_append_integer(out, extended);
        break;
    }
    case DTYPE_UNSIGNED:
        g_string_append_printf(out, "%" PRIu64, cursor_uint(&cursor, size));
        break;
    case DTYPE_BOOL:
        g_string_append(out, *element ? "true" : "false");
        break;
    case DTYPE_STRING:
        text_append_json(out, (const char *)element, (gssize)size);
        break;
    }
}

void elements_append_text(GString *out, const struct elements *elements, size_t index)
{
    if (elements->dtype->kind == DTYPE_FLOAT)
        number_append_text(out, elements_number(elements, index), elements->dtype);
    else
        elements_append_json(out, elements, index);
}

void elements_append_json_list(GString *out, const struct elements *elements)
{
    g_string_append_c(out, '[');
    for (size_t i = 0; i < elements->length; i++) {
        if (i)
            g_string_append_c(out, ',');
        elements_append_json(out, elements, i);
    }
    g_string_append_c(out, ']');
}
