#include "indexer/unescape.h"

#include "indexer/lines.h"

#include <string.h>

/* A logger's JSON, in a container runtime's, in a collector's. */
enum { MAX_LAYERS = 4 };

#define FRAME "at [^\\s(]+ ?\\("
#define STACK_TRACE_LINE                                                                           \
    "(?:" FRAME "|Caused by: |Suppressed: |\\.\\.\\. \\d+ (?:more|common frames))"

enum pattern {
    COLOUR,
    SYSLOG,
    JSON_START,
    STACK_TRACE,
    ESCAPED_STACK_TRACE,
    ESCAPE,
    JOINT,
    PATTERNS
};

static const char *const patterns[PATTERNS] = {
    /* The escape character itself, or as cat -v, syslog, echo, JSON and browsers spell it. */
    [COLOUR] = "(?:\\e|\\^\\[|#033|\\\\++(?:e|033|x1[bB]|u001[bB])|\u241b|\ufffd)\\[[0-9;:?]*[mGK]",
    [SYSLOG] = "#(01[125])",
    [JSON_START] = "(?:[{[]\\s*|^\\s*)(?=\")",
    [STACK_TRACE] = STACK_TRACE_LINE,
    [ESCAPED_STACK_TRACE] = "\\\\(?:[nt]|01[12]|x0[9aA]|u000[9aA])\\s*" STACK_TRACE_LINE,
    [ESCAPE] = "\\\\(u[dD][89abAB][[:xdigit:]]{2}\\\\u[[:xdigit:]]{4}|u[[:xdigit:]]{4}|"
               "x[01][[:xdigit:]]|0[0-3][0-7]|[\\\\/\"'nrt])",
    /* A chat runs the frames together, and some loggers put U+2028 between them. */
    [JOINT] =
        "\u2028|(?:\\)(?: ~?\\[[^]\\s]*:[^]\\s]*])?| more| omitted)\\K[ \\t]+(?=" STACK_TRACE_LINE
        ")",
};

static gunichar digits_at(const char *digits, size_t count, guint base)
{
    g_autofree char *number = g_strndup(digits, count);
    return g_ascii_strtoull(number, NULL, base);
}

/* `escape` is what follows the backslash, or syslog's "#". */
static gunichar character_of(const char *escape)
{
    const size_t unit = strlen("uXXXX");
    if (escape[0] == 'u' && escape[unit]) {
        gunichar2 pair[] = {digits_at(escape + 1, 4, 16), digits_at(escape + unit + 2, 4, 16)};
        g_autofree gunichar *joined = g_utf16_to_ucs4(pair, 2, NULL, NULL, NULL);
        return joined ? joined[0] : 0;
    }
    switch (escape[0]) {
    case 'u':
    case 'x':
        return digits_at(escape + 1, 4, 16);
    case '0':
        return digits_at(escape, 3, 8);
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return escape[0];
    }
}

static gboolean append_character(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *escape = g_match_info_fetch(match, 1);
    gunichar character = character_of(escape);
    g_string_append_unichar(out,
                            character && g_unichar_validate(character) ? character : U'\ufffd');
    return FALSE;
}

static char *decode(const GRegex *escape, const char *text)
{
    return g_regex_replace_eval(escape, text, -1, 0, 0, append_character, NULL, NULL)
               ?: g_strdup(text);
}

static char *replace(const GRegex *regex, const char *text, const char *replacement)
{
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL) ?: g_strdup(text);
}

/* Where the string that starts here ends: at its quote, or where the line was cut short. */
static const char *string_end(const char *at)
{
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

/* The strings of a line of JSON that hold part of a trace, one after another; NULL if none does. */
static char *stack_trace_in_json(GRegex *const *regexes, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(regexes[JSON_START], line, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, NULL, &start))
        return NULL;
    g_autoptr(GString) stack_trace = g_string_new(NULL);
    for (const char *quote = line + start, *end; quote; quote = strchr(end + (*end != 0), '"')) {
        end = string_end(quote + 1);
        g_autofree char *raw = g_strndup(quote + 1, end - quote - 1);
        g_autofree char *text = decode(regexes[ESCAPE], raw);
        g_autofree char *plain = replace(regexes[COLOUR], text, "");
        /* Docker makes an object of each line, and leaves its end on it. */
        bool is_line = line[0] == '{' && g_str_has_suffix(plain, "\n");
        if (is_line || g_regex_match(regexes[STACK_TRACE], plain, 0, NULL))
            g_string_append_printf(stack_trace, "%s\n", g_strchomp(plain));
    }
    return stack_trace->len ? g_strdup(stack_trace->str) : NULL;
}

/* With one layer of escapes undone. */
static char *unwrap(GRegex *const *regexes, const char *line)
{
    char *stack_trace = stack_trace_in_json(regexes, line);
    if (stack_trace)
        return stack_trace;
    /* Elsewhere a backslash is itself, as in C:\temp. */
    return decode(
        regexes[g_regex_match(regexes[ESCAPED_STACK_TRACE], line, 0, NULL) ? ESCAPE : SYSLOG],
        line);
}

static void append_lines(GString *out, GRegex *const *regexes, const char *text, int layers)
{
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GPtrArray) lines = lines_split(copy);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *line = replace(regexes[COLOUR], lines->pdata[i], "");
        g_autofree char *inner = layers < MAX_LAYERS ? unwrap(regexes, line) : g_strdup(line);
        if (g_str_equal(inner, line)) {
            g_autofree char *apart = replace(regexes[JOINT], line, "\n\t");
            g_string_append_printf(out, "%s\n", apart);
        } else {
            append_lines(out, regexes, inner, layers + 1);
        }
    }
}

char *unescape_stack_trace(const char *text)
{
    GRegex *regexes[PATTERNS];
    /* As UTF-8, the rest of a line would be validated again at each of its escapes. */
    for (enum pattern i = 0; i < PATTERNS; i++)
        regexes[i] = g_regex_new(patterns[i], G_REGEX_RAW, 0, NULL);
    GString *out = g_string_new(NULL);
    append_lines(out, regexes, text, 0);
    for (enum pattern i = 0; i < PATTERNS; i++)
        g_regex_unref(regexes[i]);
    return g_string_free(out, FALSE);
}
