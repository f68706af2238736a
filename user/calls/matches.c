#include "user/calls/matches.h"

#include "base/symbol.h"
#include "base/text.h"
#include "bpf/events.h"
#include "user/calls/code.h"

#include <string.h>

enum { LARGEST_FUNCTION = 16 << 20 };

#define POOL_SLOT "_ZN8samediff17CallableInterface"

static bool are_picked(char *const *globs, const char *name, const char *bare)
{
    bool picked = false;
    for (; *globs; globs++) {
        bool negated = **globs == '!';
        if ((picked && !negated) || !(g_pattern_match_simple(*globs + negated, name) ||
                                      g_pattern_match_simple(*globs + negated, bare)))
            continue;
        if (negated)
            return false;
        picked = true;
    }
    return picked;
}

static bool find_probe_points(const struct library *library, const struct symbol *function,
                              size_t *entry, GArray *returns)
{
    g_autofree uint8_t *code = function->size <= LARGEST_FUNCTION ? g_malloc(function->size) : NULL;
    return code && library_read_code(library, function, code, function->size) &&
           code_find_probe_points(code, function->size, entry, g_array_set_size(returns, 0));
}

static void add_point(GArray *points, uint64_t offset, uint64_t cookie)
{
    g_array_append_vals(points, &(struct probe_point){.offset = offset, .cookie = cookie}, 1);
}

static void add_points(GArray *points, uint64_t start, uint32_t number, size_t entry,
                       const GArray *returns)
{
    uint32_t at_entry = CALL_ENTERS;
    for (guint i = 0; i < returns->len; i++) {
        size_t offset = g_array_index(returns, size_t, i);
        if (offset == entry)
            at_entry |= CALL_RETURNS;
        else
            add_point(points, start + offset, call_cookie(number, CALL_RETURNS));
    }
    add_point(points, start + entry, call_cookie(number, at_entry));
}

/* GCC moves a function's unlikely parts into one of these, which is jumped to and not called. */
static bool is_fragment(const char *symbol)
{
    return strstr(symbol, ".cold");
}

bool matches_find(struct matches *matches, const struct library *library, char *const *globs,
                  uint32_t first_number, GError **error)
{
    *matches = (struct matches){.functions = g_array_new(FALSE, FALSE, sizeof(struct match)),
                                .points = g_array_new(FALSE, FALSE, sizeof(struct probe_point)),
                                .tasks = g_array_new(FALSE, FALSE, sizeof(struct probe_point))};
    g_autoptr(GArray) all = library_functions(library, error);
    g_autoptr(GArray) returns = g_array_new(FALSE, FALSE, sizeof(size_t));
    uint64_t taken = 0; /* up to here; one function may have several names */
    for (guint i = 0; all && i < all->len; i++) {
        const struct symbol *function = &g_array_index(all, struct symbol, i);
        if (function->offset < taken || is_fragment(function->name))
            continue;
        size_t entry;
        bool gives = g_str_has_prefix(function->name, POOL_SLOT "4fill");
        if ((gives || g_str_equal(function->name, POOL_SLOT "7executeEv")) &&
            find_probe_points(library, function, &entry, returns))
            add_point(matches->tasks, function->offset + entry, gives ? TASK_GIVEN : TASK_RUN);

        g_autofree char *name = symbol_demangle(function->name);
        g_autofree char *bare = symbol_demangle_bare(function->name);
        if (!are_picked(globs, name, bare))
            continue;
        taken = function->offset + function->size;
        if (!g_utf8_validate(name, -1, NULL) ||
            !find_probe_points(library, function, &entry, returns)) {
            matches->skipped++;
            continue;
        }
        add_points(matches->points, function->offset, first_number + matches->functions->len, entry,
                   returns);
        g_array_append_vals(matches->functions,
                            &(struct match){g_intern_string(name), g_intern_string(bare)}, 1);
    }
    return all;
}

void matches_clear(struct matches *matches)
{
    g_clear_pointer(&matches->functions, g_array_unref);
    g_clear_pointer(&matches->points, g_array_unref);
    g_clear_pointer(&matches->tasks, g_array_unref);
}

char *matches_text(const struct matches *matches, const struct library *library)
{
    g_autofree char *functions = text_count(matches->functions->len, "function");
    g_autofree char *probes = text_count(matches->points->len, "probe");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s of %s, with %s", functions, library->name, probes);
    if (matches->skipped)
        g_string_append_printf(text, "; %u more match, but have no safe place for a probe",
                               matches->skipped);
    return g_string_free(text, FALSE);
}
