#include "reports/shell/render/traced_tree.h"

#include "base/symbol.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/common/json.h"
#include "reports/common/terminal.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/outline.h"

#include <inttypes.h>

enum { TIME_COLUMNS = 10 };

struct row {
    const struct traced_call *call;
    int64_t repeats;
    bool is_last;
};

/* How many calls it is, with those inside it. */
static size_t size_of(const struct traced_call *call, const struct traced_call *end)
{
    const struct traced_call *next = call + 1;
    while (next < end && next->depth > call->depth)
        next++;
    return next - call;
}

static bool are_alike(const struct traced_call *a, const struct traced_call *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (a[i].function->name != b[i].function->name || a[i].depth != b[i].depth ||
            a[i].inferred != b[i].inferred || a[i].duration_ns == NO_TIME ||
            b[i].duration_ns == NO_TIME)
            return false;
    return true;
}

/* A run of siblings that are alike becomes the first of them, with the time of all. */
static void add_rows(GArray *rows, struct traced_call *call, const struct traced_call *end,
                     const struct traced_tree *tree)
{
    while (call < end && call->depth < tree->depth) {
        size_t size = size_of(call, end);
        struct row row = {.call = call, .repeats = 1};
        struct traced_call *next = call + size;
        for (; !tree->verbose && next < end && size_of(next, end) == size &&
               are_alike(call, next, size);
             next += size, row.repeats++)
            for (size_t i = 0; i < size; i++)
                call[i].duration_ns += MIN(next[i].duration_ns, INT64_MAX - call[i].duration_ns);
        row.is_last = next == end;
        g_array_append_val(rows, row);
        add_rows(rows, call + 1, call + size, tree);
        call = next;
    }
}

static void print_row(struct outline *outline, const struct row *row, bool verbose)
{
    const struct traced_call *call = row->call;
    g_autofree char *time =
        call->duration_ns == NO_TIME ? g_strdup("") : units_format_time(call->duration_ns);
    g_autofree char *name = verbose ? NULL : symbol_shorten(call->function->name);
    g_autofree char *repeats = text_count(row->repeats, NULL);
    terminal_indent(TIME_COLUMNS - (int)g_utf8_strlen(time, -1));
    terminal_print(STYLE_PLAIN, "%s  ", time);
    outline_start(outline, call->depth + 1, row->is_last);
    terminal_print(STYLE_NAME, "%s", name ?: call->function->name);
    if (row->repeats > 1)
        terminal_print(STYLE_KIND, "  × %s", repeats);
    if (call->inferred)
        terminal_print(STYLE_KIND, "  (end inferred)");
    if (call->duration_ns == NO_TIME)
        terminal_print(STYLE_PROBLEM, "  (not seen to end)");
    terminal_newline();
}

int64_t traced_tree_print(GArray *calls, const struct traced_tree *tree)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    struct traced_call *all = (struct traced_call *)calls->data;
    for (guint first = 0, end = 0; first < calls->len; first = end) {
        while (end < calls->len && all[end].worker == all[first].worker)
            end++;
        add_rows(rows, all + first, all + end, tree);
    }
    g_auto(Outline) outline = outline_new(false);
    int64_t shown = MIN(rows->len, tree->most_rows);
    for (int64_t i = 0; i < shown && !interrupt_pending(); i++) {
        const struct row *row = &g_array_index(rows, struct row, i);
        if (i == 0 || row->call->worker != row[-1].call->worker) {
            terminal_indent(TIME_COLUMNS + 2);
            if (row->call->worker == OWN_THREAD)
                terminal_line("on its own thread");
            else
                terminal_line("on worker %" PRId64, row->call->worker);
        }
        print_row(&outline, row, tree->verbose);
    }
    return rows->len - shown;
}

void traced_tree_add(struct json *out, const GArray *calls, int64_t depth)
{
    g_auto(Outline) outline = outline_new(true);
    for (guint i = 0; i < calls->len; i++) {
        const struct traced_call *call = &g_array_index(calls, struct traced_call, i);
        if (call->depth >= depth)
            continue;
        outline_start(&outline, call->depth, false);
        json_add_text(outline.json, "function", call->function->name);
        json_add_text(outline.json, "library", call->function->library);
        json_add_count(outline.json, "worker", call->worker == OWN_THREAD ? -1 : call->worker);
        json_add_integer(outline.json, "start_ns", call->start_ns);
        json_add_count(outline.json, "duration_ns", call->duration_ns);
        json_add_flag(outline.json, "inferred", call->inferred);
    }
    json_begin_array(out, "calls");
    json_add_members(out, outline_finish(&outline));
    json_end(out);
}
