#include "reports/analyzer/json_array.h"

#include "base/cursor.h"
#include "reports/analyzer/event.h"

#include <math.h>

enum { NOT_KNOWN = -1 };

static bool parse_number(const char *text, double *number)
{
    char *end;
    bool negative = text[0] == '-';
    /* That is how Java 8 formats a NaN. */
    if (g_str_equal(text, "\ufffd"))
        text = AGENT_NAN;
    if (g_str_equal(text + negative, AGENT_INFINITY))
        text = negative ? "-inf" : "inf";
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end;
}

static void add_element(struct json_array *array, struct token token)
{
    double number;
    bool quoted = token.kind == TOKEN_STRING;
    if (token.kind == TOKEN_NUMBER || (quoted && parse_number(token.text, &number))) {
        array->has_numbers |= !quoted;
        array->has_quoted_numbers |= quoted;
        array->has_fractions |= token.text[strspn(token.text, "-0123456789")] != '\0';
    } else if (g_str_equal(token.text, "true") || g_str_equal(token.text, "false")) {
        array->has_flags = true;
    } else {
        array->has_strings = true;
    }
    g_byte_array_append(array->texts, (const guint8 *)&token.size, sizeof token.size);
    g_byte_array_append(array->texts, (const guint8 *)token.text, token.size + 1);
    array->layout.length++;
}

static void read_value(struct tokens *tokens, struct token first, int depth,
                       struct json_array *array)
{
    struct layout *layout = &array->layout;
    bool is_list = first.kind == TOKEN_LIST;
    if (layout->rank == NOT_KNOWN && !is_list)
        layout->rank = depth;
    if (first.kind == TOKEN_OBJECT || first.kind == TOKEN_NULL) {
        tokens_fail(tokens, "expected a number, or a list of them");
    } else if (layout->rank != NOT_KNOWN && is_list != (depth < layout->rank)) {
        tokens_fail(tokens, "this array mixes lists and elements");
    } else if (first.size >= G_MAXUINT - sizeof first.size - array->texts->len) {
        tokens_fail(tokens, "this array's text is past the limit of 4 GiB");
    } else if (!is_list) {
        add_element(array, first);
    } else if (depth == LAYOUT_MAX_RANK) {
        tokens_fail(tokens, "this array has more than %d dimensions", LAYOUT_MAX_RANK);
    } else {
        int64_t count = 0;
        for (struct token token; tokens_more(tokens, &token); count++)
            read_value(tokens, token, depth + 1, array);
        if (layout->rank == NOT_KNOWN)
            layout->rank = depth + 1;
        if (layout->shape[depth] != NOT_KNOWN && layout->shape[depth] != count)
            tokens_fail(tokens, "this array's rows differ in length");
        layout->shape[depth] = count;
    }
}

struct json_array *json_array_read(struct tokens *tokens, struct token first)
{
    struct json_array *array = g_new0(struct json_array, 1);
    array->texts = g_byte_array_new();
    array->is_null = first.kind == TOKEN_NULL;
    array->layout = (struct layout){.order = 'c', .rank = NOT_KNOWN};
    for (int i = 0; i < LAYOUT_MAX_RANK; i++)
        array->layout.shape[i] = NOT_KNOWN;
    if (!array->is_null)
        read_value(tokens, first, 0, array);
    return array;
}

void json_array_settle(struct json_array **array, struct tokens *tokens,
                       const struct dtype *recorded)
{
    struct json_array *outer = *array;
    if (!outer || (recorded && recorded->kind == DTYPE_STRING))
        return;
    if (outer->layout.rank == 0 && outer->texts->len > sizeof(size_t) &&
        outer->texts->data[sizeof(size_t)] == '[') {
        const struct token string = {TOKEN_STRING, (char *)outer->texts->data + sizeof(size_t),
                                     outer->texts->len - sizeof(size_t) - 1};
        struct tokens *inside = tokens_inside(tokens, &string);
        *array = json_array_read(inside, tokens_next(inside));
        tokens_check(inside, NULL);
        tokens_free(inside);
        json_array_free(outer);
    }
    if ((*array)->has_numbers && ((*array)->has_strings || (*array)->has_flags))
        tokens_fail(tokens,
                    "the event that ends here has an array of both numbers and other things");
}

void json_array_free(struct json_array *array)
{
    if (array)
        g_byte_array_unref(array->texts);
    g_free(array);
}

const struct dtype *json_array_dtype(const struct json_array *array, const struct dtype *recorded)
{
    enum dtype_kind kind = recorded ? recorded->kind : DTYPE_FLOAT;
    bool has_numbers = array->has_numbers || array->has_quoted_numbers;
    if (kind == DTYPE_STRING || array->has_strings || (array->has_flags && has_numbers))
        return dtype_named("utf8");
    if (array->has_flags || (kind == DTYPE_BOOL && !has_numbers))
        return dtype_named("bool");
    if (kind != DTYPE_FLOAT && !array->has_fractions && kind != DTYPE_BOOL)
        return dtype_widened(recorded);
    return dtype_widened(recorded && kind == DTYPE_FLOAT ? recorded : dtype_named("float32"));
}

static const char *next_text(struct cursor *texts, size_t *size)
{
    *size = cursor_uint(texts, sizeof *size);
    return cursor_take(texts, *size + 1);
}

static void *strings_of(const struct json_array *array, struct elements *elements)
{
    struct cursor texts = cursor_over(array->texts->data, array->texts->len);
    size_t head = (elements->length + 1) * sizeof(uint64_t);
    uint64_t *ends = g_malloc0(head + texts.size);
    for (size_t i = 0, size; i < elements->length; i++) {
        const char *text = next_text(&texts, &size);
        memcpy((char *)ends + head + ends[i], text, size);
        ends[i + 1] = ends[i] + size;
    }
    elements->bytes = elements->length ? head + ends[elements->length] : 0;
    elements->data = (const uint8_t *)ends;
    return ends;
}

void *json_array_elements(const struct json_array *array, const struct dtype *dtype,
                          struct elements *elements)
{
    size_t length = array->layout.length;
    *elements = (struct elements){dtype, length, NULL, length * dtype->size};
    if (dtype->kind == DTYPE_STRING)
        return strings_of(array, elements);
    struct cursor texts = cursor_over(array->texts->data, array->texts->len);
    uint8_t *data = g_malloc(MAX(elements->bytes, 1));
    for (size_t i = 0, size; i < length; i++) {
        const char *text = next_text(&texts, &size);
        union {
            double number;
            uint64_t integer;
        } element;
        if (dtype->kind == DTYPE_FLOAT)
            parse_number(text, &element.number);
        else
            element.integer =
                dtype->kind == DTYPE_BOOL ? text[0] == 't' : g_ascii_strtoull(text, NULL, 10);
        memcpy(data + i * dtype->size, &element, dtype->size);
    }
    elements->data = data;
    return data;
}
