#include "reports/shell/render/digits.h"

#include "base/shortest.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* NumPy's defaults. */
enum { DECIMALS = 8 };
static const double smallest_plain = 1e-4, largest_plain = 1e8, widest_ratio = 1e3,
                    largest_plain_alone = 1e16;

/* NumPy has no bfloat16, so that goes as the float32 that it is the upper half of. */
static enum precision precision_of(const struct dtype *dtype)
{
    if (g_str_equal(dtype->name, "float16"))
        return PRECISION_HALF;
    return dtype->size == sizeof(double) ? PRECISION_DOUBLE : PRECISION_SINGLE;
}

/* The fewest digits that tell a number from its neighbours, less one; and its power of ten. */
struct shortest {
    int decimals, exponent;
    double number;
};

static struct shortest shortest_of(double number, const struct dtype *dtype, int most_decimals)
{
    char text[SHORTEST_BYTES];
    shortest_scientific(text, number, precision_of(dtype));
    const char *point = strchr(text, '.');
    int decimals = point ? (int)strcspn(point + 1, "e") : 0;
    if (decimals > most_decimals)
        snprintf(text, sizeof text, "%.*e", decimals = most_decimals, number);
    const char *power = strchr(text, 'e');
    for (const char *digit = power - 1; decimals && *digit == '0'; digit--)
        decimals--;
    return (struct shortest){decimals, (int)g_ascii_strtoll(power + 1, NULL, 10),
                             g_ascii_strtod(text, NULL)};
}

/* With a point, and with no zeros after the last digit that counts. */
static char *spell_plain(double number, const struct dtype *dtype, int most_decimals)
{
    struct shortest shortest = shortest_of(number, dtype, DBL_DECIMAL_DIG - 1);
    int decimals = MAX(shortest.decimals - shortest.exponent, 0);
    char *text = g_strdup_printf("%#.*f", MIN(decimals, most_decimals),
                                 decimals && decimals <= most_decimals ? shortest.number : number);
    for (char *last = text + strlen(text) - 1; *last == '0'; last--)
        *last = '\0';
    return text;
}

static const char *nonfinite_text(double number)
{
    return isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

static bool needs_exponents(const struct elements *elements, const GArray *shown)
{
    double smallest = INFINITY, largest = 0;
    for (guint i = 0; i < shown->len; i++) {
        double size = fabs(elements_number(elements, g_array_index(shown, size_t, i)));
        if (isfinite(size) && size > 0) {
            smallest = MIN(smallest, size);
            largest = MAX(largest, size);
        }
    }
    return largest >= largest_plain || smallest < smallest_plain ||
           largest / smallest > widest_ratio;
}

static void fit_finite(struct digits *digits, double number)
{
    const struct dtype *dtype = digits->elements->dtype;
    if (digits->scientific) {
        struct shortest shortest = shortest_of(number, dtype, DECIMALS);
        digits->decimals = MAX(digits->decimals, shortest.decimals);
        digits->exponent_digits =
            MAX(digits->exponent_digits, snprintf(NULL, 0, "%02d", ABS(shortest.exponent)));
        digits->left = MAX(digits->left, signbit(number) ? 2 : 1);
        digits->right = digits->decimals + (int)strlen("e+") + digits->exponent_digits;
        return;
    }
    g_autofree char *text = spell_plain(number, dtype, DECIMALS);
    int point = (int)strcspn(text, ".");
    digits->left = MAX(digits->left, point);
    digits->right = MAX(digits->right, (int)strlen(text) - point - 1);
}

static void fit_floats(struct digits *digits, const GArray *shown)
{
    digits->scientific = needs_exponents(digits->elements, shown);
    int longest_word = 0;
    for (guint i = 0; i < shown->len; i++) {
        double number = elements_number(digits->elements, g_array_index(shown, size_t, i));
        if (isfinite(number))
            fit_finite(digits, number);
        else
            longest_word = MAX(longest_word, (int)strlen(nonfinite_text(number)));
    }
    digits->left = MAX(digits->left, longest_word - digits->right - 1);
}

/* As Python quotes it. A byte that is no UTF-8, as beta6 makes of an accent, keeps its number. */
static char *spell_string(const struct elements *elements, size_t index)
{
    size_t size;
    const uint8_t *bytes = elements_at(elements, index, &size);
    char quote = memchr(bytes, '\'', size) && !memchr(bytes, '"', size) ? '"' : '\'';
    GString *text = g_string_append_c(g_string_new(NULL), quote);
    const char *valid_end = (const char *)bytes;
    for (size_t i = 0; i < size; i++) {
        const char *at = (const char *)bytes + i;
        if (at >= valid_end)
            g_utf8_validate_len(at, size - i, &valid_end);
        const char *escaped = *at ? strchr("\n\r\t", *at) : NULL;
        if (escaped)
            g_string_append(text, *escaped == '\n' ? "\\n" : *escaped == '\r' ? "\\r" : "\\t");
        else if (g_ascii_iscntrl(*at) || at == valid_end)
            g_string_append_printf(text, "\\x%02x", bytes[i]);
        else if (*at == '\\' || *at == quote)
            g_string_append_printf(text, "\\%c", *at);
        else
            g_string_append_c(text, *at);
    }
    return g_string_free(g_string_append_c(text, quote), FALSE);
}

char *digits_spell_alone(const struct elements *elements, size_t index)
{
    const struct dtype *dtype = elements->dtype;
    if (dtype->kind == DTYPE_STRING)
        return spell_string(elements, index);
    double number = elements_number(elements, index), size = fabs(number);
    if (dtype->kind == DTYPE_BOOL)
        return g_strdup(number != 0 ? "True" : "False");
    if (dtype->kind != DTYPE_FLOAT) {
        GString *text = g_string_new(NULL);
        elements_append_text(text, elements, index);
        return g_string_free(text, FALSE);
    }
    if (!isfinite(number))
        return g_strdup(nonfinite_text(number));
    struct shortest shortest = shortest_of(number, dtype, DBL_DECIMAL_DIG - 1);
    if (size >= largest_plain_alone || (size > 0 && size < smallest_plain))
        return g_strdup_printf("%.*e", shortest.decimals, shortest.number);
    return g_strdup_printf("%.*f", MAX(shortest.decimals - shortest.exponent, 1), shortest.number);
}

struct digits digits_choose(const struct elements *elements, const GArray *shown)
{
    struct digits digits = {.elements = elements};
    enum dtype_kind kind = elements->dtype->kind;
    if (kind == DTYPE_FLOAT)
        fit_floats(&digits, shown);
    else if (kind == DTYPE_BOOL)
        digits.left = strlen("False");
    for (guint i = 0; (kind == DTYPE_SIGNED || kind == DTYPE_UNSIGNED) && i < shown->len; i++) {
        g_autofree char *text = digits_spell_alone(elements, g_array_index(shown, size_t, i));
        digits.left = MAX(digits.left, (int)strlen(text));
    }
    return digits;
}

static char *spell_scientific(const struct digits *digits, double number)
{
    struct shortest shortest = shortest_of(number, digits->elements->dtype, DECIMALS);
    g_autofree char *text = g_strdup_printf(
        "%#.*e", digits->decimals, shortest.decimals < digits->decimals ? number : shortest.number);
    char *power = strchr(text, 'e');
    *power = '\0';
    return g_strdup_printf("%se%+0*d", text, digits->exponent_digits + 1,
                           (int)g_ascii_strtoll(power + 1, NULL, 10));
}

char *digits_spell(const struct digits *digits, size_t index)
{
    const struct elements *elements = digits->elements;
    bool is_float = elements->dtype->kind == DTYPE_FLOAT;
    double number = is_float ? elements_number(elements, index) : NAN;
    if (!isfinite(number)) {
        g_autofree char *text = digits_spell_alone(elements, index);
        return g_strdup_printf("%*s", digits->left + is_float + digits->right, text);
    }
    g_autofree char *text = digits->scientific ? spell_scientific(digits, number)
                                               : spell_plain(number, elements->dtype, DECIMALS);
    int point = (int)strcspn(text, ".");
    return g_strdup_printf("%*.*s.%-*s", digits->left, point, text, digits->right,
                           text + point + 1);
}
