#include "reports/shell/render/outline.h"

#include "reports/common/json.h"
#include "reports/common/terminal.h"

struct outline outline_new(bool json)
{
    return (struct outline){.json = json ? json_new() : NULL, .open = g_string_new(NULL)};
}

/* Ends the latest node's members, and then every node that is not above `depth`. */
static void close_nodes(struct outline *outline, int depth)
{
    if (!outline->started)
        return;
    json_begin_array(outline->json, "children");
    for (int level = outline->depth; level >= depth; level--) {
        json_end(outline->json);
        json_end(outline->json);
    }
}

void outline_start(struct outline *outline, int depth, bool is_last)
{
    if (outline->json) {
        close_nodes(outline, depth);
        json_begin_object(outline->json, NULL);
    } else if (depth > 0) {
        g_string_truncate(outline->open, depth - 1);
        g_autoptr(GString) guides = g_string_new(NULL);
        for (const char *level = outline->open->str; *level; level++)
            g_string_append(guides, *level == '|' ? "│ " : "  ");
        terminal_print(STYLE_PLAIN, "%s%s", guides->str, is_last ? "└ " : "├ ");
        g_string_append_c(outline->open, is_last ? ' ' : '|');
    }
    outline->depth = depth;
    outline->started = true;
}

struct json *outline_finish(struct outline *outline)
{
    close_nodes(outline, 0);
    outline->started = false;
    return outline->json;
}

void outline_clear(struct outline *outline)
{
    if (outline->json)
        json_free(outline->json);
    g_string_free(outline->open, TRUE);
}
