#include "reports/export/java/text.h"

#include "base/cursor.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

#define CONTINUATION "\n                "

enum {
    LINE_COLUMNS = 64,
    SHORTEST_ROW = 3, /* that gets a line of its own */
    /* A constant holds 65,535 bytes, and Base64 makes four of three. */
    BASE64_LINE_BYTES = 48000,
    LITERAL_STRING_BYTES = 4096,
};

/*
 * javac turns \u000a into a line break before it sees strings or comments. So ASCII controls are
 * octal, and a backslash is doubled even in a comment.
 */
static void put_character(FILE *out, gunichar c, bool quoted)
{
    if (c == '\\' || (c == '"' && quoted)) {
        fprintf(out, "\\%c", c);
    } else if (c == '\n') {
        fputs("\\n", out);
    } else if (c <= SCHAR_MAX) {
        fprintf(out, g_ascii_isprint(c) ? "%c" : "\\%03o", c);
    } else {
        g_autofree gunichar2 *units = g_ucs4_to_utf16(&c, 1, NULL, NULL, NULL);
        for (const gunichar2 *unit = units; *unit; unit++)
            fprintf(out, "\\u%04x", *unit);
    }
}

static void put_text(FILE *out, const char *text, size_t size, bool quoted)
{
    for (const char *end = text + size; text < end;) {
        gunichar c;
        text_take_character(&text, end, &c);
        put_character(out, c, quoted);
    }
}

void java_comment(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fputs("// ", out);
    put_text(out, text, strlen(text), false);
    fputc('\n', out);
}

void java_string(FILE *out, const char *text, gssize size)
{
    fputc('"', out);
    put_text(out, text, size < 0 ? strlen(text) : (size_t)size, true);
    fputc('"', out);
}

bool java_has_literals(const struct elements *elements)
{
    if (elements->dtype->kind != DTYPE_STRING)
        return true;
    if (elements->bytes > LITERAL_STRING_BYTES)
        return false;
    for (size_t i = 0; i < elements->length; i++) {
        size_t size;
        const char *text = (const char *)elements_at(elements, i, &size);
        gunichar c;
        for (const char *end = text + size; text < end;)
            if (!text_take_character(&text, end, &c))
                return false;
    }
    return true;
}

static void append_number(GString *out, const struct elements *elements, size_t index)
{
    size_t size;
    const uint8_t *element = elements_at(elements, index, &size);
    struct cursor cursor = cursor_over(element, size);
    uint64_t bits = cursor_uint(&cursor, size);
    elements_append_text(out, elements, index);
    if (isnan(elements_number(elements, index)) ||
        (elements->dtype->kind == DTYPE_BOOL && bits > 1))
        g_string_append_printf(out, ":0x%" PRIx64, bits);
}

static void put_strings(FILE *out, const struct elements *elements)
{
    for (size_t i = 0; i < elements->length; i++) {
        size_t size;
        const char *text = (const char *)elements_at(elements, i, &size);
        fputs(i ? "," CONTINUATION : "", out);
        java_string(out, text, (gssize)size);
    }
}

void java_literals(FILE *out, const struct elements *elements, size_t row_length)
{
    if (elements->dtype->kind == DTYPE_STRING) {
        put_strings(out, elements);
        return;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < elements->length; i++) {
        if (i &&
            (line->len > LINE_COLUMNS || (row_length >= SHORTEST_ROW && i % row_length == 0))) {
            fprintf(out, "\"%s\"" CONTINUATION "      + ", line->str);
            g_string_truncate(line, 0);
        }
        append_number(line, elements, i);
        g_string_append(line, i + 1 < elements->length ? ", " : "");
    }
    fprintf(out, "\"%s\"", line->str);
}

void java_base64(FILE *out, const struct elements *elements)
{
    fputs("new String[] {\n", out);
    for (size_t at = 0; at < elements->bytes; at += BASE64_LINE_BYTES) {
        g_autofree char *line =
            g_base64_encode(elements->data + at, MIN(BASE64_LINE_BYTES, elements->bytes - at));
        fprintf(out, "\"%s\",\n", line);
    }
    fputs("    }", out);
}
