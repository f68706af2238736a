#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

/* Lengthens the string, and returns the new part. GLib's own takes a call even if there is room. */
static inline char *make_room(GString *out, size_t size)
{
    if (out->len + size < out->allocated_len)
        out->str[out->len += size] = '\0';
    else
        g_string_set_size(out, out->len + size);
    return out->str + out->len - size;
}

static void append_escaped(GString *out, const char *text, gssize size, bool quoted)
{
    g_autofree char *valid = g_utf8_make_valid(text, size);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (quoted && (c == '"' || c == '\\'))
            g_string_append_c(out, '\\');
        if (c == '\n')
            g_string_append(out, "\\n");
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
    }
}

char *text_for_terminal(const char *text)
{
    GString *out = g_string_new(NULL);
    append_escaped(out, text, -1, false);
    return g_string_free(out, FALSE);
}

void text_append_json(GString *out, const char *text, gssize size)
{
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    size_t bytes = size < 0 ? strlen(text) : (size_t)size, plain = 0;
    char *to = make_room(out, bytes + 2);
    *to++ = '"';
    for (char c; plain < bytes && (c = text[plain]) >= ' ' && c <= '~' && c != '"' && c != '\\';)
        to[plain++] = c;
    if (plain == bytes) {
        to[plain] = '"';
        return;
    }
    g_string_truncate(out, to + plain - out->str);
    const char *end = text + bytes;
    text += plain;
    /* A Java string may hold NULs, which GLib would take for invalid bytes. */
    for (const char *nul; (nul = memchr(text, 0, end - text)); text = nul + 1) {
        append_escaped(out, text, nul - text, true);
        g_string_append(out, "\\u0000");
    }
    append_escaped(out, text, end - text, true);
    g_string_append_c(out, '"');
}

void text_append_integer(GString *out, gint64 number)
{
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *first = end;
    guint64 rest = number < 0 ? -(guint64)number : (guint64)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    memcpy(make_room(out, end - first), first, end - first);
}

char *text_count(gint64 count, const char *noun)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%" G_GINT64_FORMAT, count);
    for (gssize at = (gssize)out->len - 3; at > (count < 0); at -= 3)
        g_string_insert_c(out, at, ',');
    if (noun)
        g_string_append_printf(out, " %s%s", noun, count == 1 ? "" : "s");
    return g_string_free(out, FALSE);
}

bool text_matches_any(char *const *globs, const char *name)
{
    for (char *const *glob = globs; glob && *glob; glob++)
        if (fnmatch(*glob, name, 0) == 0)
            return true;
    return !globs;
}

char *text_for_shell(const char *word)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_@%+=:,./-";
    return word[0] && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

bool text_take_character(const char **text, const char *end, gunichar *character)
{
    gunichar found = **text ? g_utf8_get_char_validated(*text, end - *text) : 0;
    bool valid = g_unichar_validate(found);
    *character = valid ? found : U'\ufffd';
    *text = valid ? g_utf8_next_char(*text) : *text + 1;
    return valid;
}

gint text_compare(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    return strcmp(a, b);
}

gint text_compare_indirect(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}
