#include "reports/compare/lines.h"

static void line_clear(gpointer data)
{
    struct line *line = data;
    g_free(line->texts[A]);
    g_free(line->texts[B]);
}

GArray *lines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    g_array_set_clear_func(lines, line_clear);
    return lines;
}

void lines_add(GArray *lines, const char *label, char *a, char *b)
{
    if (a || b)
        g_array_append_vals(lines, &(struct line){label, {a, b}}, 1);
}

void lines_add_once(GArray *lines, const char *label, char *text)
{
    lines_add(lines, label, text, g_strdup(text));
}
