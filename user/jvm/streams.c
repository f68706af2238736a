#include "user/jvm/streams.h"

#include "store/model/stack.h"

enum { NUMBER_BYTES = 5, FIRST_CONTINUING_BYTE = 192, BITS_A_BYTE = 6 };
enum { TABLE_END = 0, LONG_FORM = 0xff, LINE_BITS = 3 };

uint32_t stream_number(struct cursor *stream, unsigned bias)
{
    uint32_t number = 0;
    for (int i = 0; i < NUMBER_BYTES; i++) {
        uint32_t byte = cursor_uint(stream, 1);
        number += (byte - bias) << BITS_A_BYTE * i;
        if (byte < FIRST_CONTINUING_BYTE)
            break;
    }
    return number;
}

static int32_t signed_number(struct cursor *stream, unsigned bias)
{
    uint32_t zigzag = stream_number(stream, bias);
    return (int32_t)(zigzag >> 1 ^ -(zigzag & 1));
}

/* The entries are in no order. The first exact one wins, or else the last of the nearest below. */
int64_t stream_line(struct cursor *table, unsigned bias, int64_t bci)
{
    int64_t at = 0, line = 0, best_at = 0, best_line = LINE_UNKNOWN;
    for (unsigned byte; (byte = cursor_uint(table, 1)) != TABLE_END;) {
        at += byte == LONG_FORM ? signed_number(table, bias) : (int32_t)byte >> LINE_BITS;
        line += byte == LONG_FORM ? signed_number(table, bias) : (int32_t)byte % (1 << LINE_BITS);
        if (at == bci && !table->failed)
            return line;
        if (at < bci && at >= best_at) {
            best_at = at;
            best_line = line;
        }
    }
    return table->failed ? LINE_UNKNOWN : best_line;
}

/* It spells UTF-16 units, so a character beyond them is two surrogates of three bytes each. */
char *stream_name(struct cursor *bytes)
{
    g_autoptr(GArray) units = g_array_new(TRUE, FALSE, sizeof(gunichar2));
    while (cursor_left(bytes)) {
        unsigned first = cursor_uint(bytes, 1), more = first >= 0xe0 ? 2 : first >= 0xc0;
        gunichar2 unit = more ? first & 0x3f >> more : first;
        while (more--)
            unit = unit << 6 | (cursor_uint(bytes, 1) & 0x3f);
        g_array_append_val(units, unit);
    }
    return g_utf16_to_utf8((gunichar2 *)units->data, -1, NULL, NULL, NULL)
               ?: g_utf8_make_valid((const char *)bytes->data, (gssize)bytes->size);
}
