#include "base/units.h"

struct unit {
    const char *pattern;
    int64_t factor;
};

static const struct unit size_units[] = {
    {"^B?$", 1},
    {"^K(i?B)?$", 1LL << 10},
    {"^M(i?B)?$", 1LL << 20},
    {"^G(i?B)?$", 1LL << 30},
    {"^T(i?B)?$", 1LL << 40},
    {0},
};

static const struct unit time_units[] = {
    {"^ns$", 1},
    {"^us$", 1000},
    {"^ms$", NS_PER_MS},
    {"^s?$", NS_PER_S},
    {"^m(in)?$", 60 * NS_PER_S},
    {"^h$", 3600 * NS_PER_S},
    {0},
};

static bool parse(const char *text, const struct unit *units, int64_t *result)
{
    char *suffix;
    double number = g_ascii_strtod(text, &suffix);
    if (!g_ascii_isdigit(text[0]) || !g_str_is_ascii(suffix))
        return false;
    for (const struct unit *unit = units; unit->pattern; unit++) {
        double scaled = number * (double)unit->factor;
        if (g_regex_match_simple(unit->pattern, suffix, G_REGEX_CASELESS, 0) && scaled < 0x1p63) {
            *result = (int64_t)scaled;
            return true;
        }
    }
    return false;
}

bool units_parse_size(const char *text, int64_t *bytes, GError **error)
{
    return parse(text, size_units, bytes) ||
           fail(error, "'%s' is not a size; write it like 500M or 2G", text);
}

bool units_parse_time(const char *text, int64_t *ns, GError **error)
{
    return parse(text, time_units, ns) ||
           fail(error, "'%s' is not a time; write it like 250ms, 30s or 5m", text);
}

char *units_format_size(int64_t bytes)
{
    /* GLib puts a no-break space before the unit, which defeats grep. */
    g_autofree char *text = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
    return g_str_to_ascii(text, "C");
}

char *units_format_time(int64_t ns)
{
    double time = (double)ns;
    if (ABS(time) >= NS_PER_S)
        return g_strdup_printf("%.2f s", time / NS_PER_S);
    if (ABS(time) >= NS_PER_MS)
        return g_strdup_printf("%.1f ms", time / NS_PER_MS);
    return g_strdup_printf("%.1f us", time / 1000);
}
