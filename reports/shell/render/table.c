#include "reports/shell/render/table.h"

#include "base/text.h"
#include "base/units.h"

#include <stdbool.h>

enum {
    HELD_ROWS = 500,
    SPACING = 2,
    WIDEST_COLUMN = 72, /* a wider cell pushes the rest of its own row, and no other */
};

struct cell {
    enum style style;
    char *text;
    int width;
};

struct column {
    bool right;
    int width;
};

struct table {
    int indent;
    guint count;
    struct column *columns;
    GArray *cells;
    guint heading_cells; /* at the start of `cells` */
};

static void clear_cell(gpointer cell)
{
    g_free(((struct cell *)cell)->text);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

static void flush(struct table *table)
{
    int owed = 0; /* spaces, which are never printed at the end of a line */
    for (guint i = 0; i < table->cells->len; i++) {
        const struct cell *cell = &g_array_index(table->cells, struct cell, i);
        const struct column *column = &table->columns[i % table->count];
        int padding = MAX(column->width - cell->width, 0);
        owed = i % table->count ? owed + SPACING : table->indent;
        if (cell->text[0]) {
            terminal_indent(owed + (column->right ? padding : 0));
            terminal_print(cell->style, "%s", cell->text);
            owed = column->right ? 0 : padding;
        } else {
            owed += padding;
        }
        if ((i + 1) % table->count == 0)
            terminal_newline();
    }
    g_array_set_size(table->cells, table->heading_cells = 0);
}

void table_take(struct table *table, enum style style, char *text)
{
    struct cell cell = {.style = style, .text = text_for_terminal(text ?: "")};
    g_free(text);
    cell.width = width_of(cell.text);
    struct column *column = &table->columns[table->cells->len % table->count];
    if (cell.width <= WIDEST_COLUMN)
        column->width = MAX(column->width, cell.width);
    g_array_append_val(table->cells, cell);
    if (table->cells->len == HELD_ROWS * table->count)
        flush(table);
}

struct table *table_new(int indent, const char *const *headings)
{
    guint count = g_strv_length((char **)headings);
    struct table *table = g_new(struct table, 1);
    *table = (struct table){.indent = indent,
                            .count = count,
                            .columns = g_new0(struct column, count),
                            .cells = g_array_new(FALSE, FALSE, sizeof(struct cell))};
    g_array_set_clear_func(table->cells, clear_cell);
    for (guint i = 0; i < count; i++) {
        table->columns[i].right = headings[i][0] == '>';
        table_take(table, STYLE_HEADING, g_strdup(headings[i] + table->columns[i].right));
        if (table->columns[i].width)
            table->heading_cells = count;
    }
    g_array_set_size(table->cells, table->heading_cells);
    return table;
}

void table_end(struct table *table)
{
    if (table->cells->len > table->heading_cells)
        flush(table);
    g_array_unref(table->cells);
    g_free(table->columns);
    g_free(table);
}

void table_add(struct table *table, enum style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    table_take(table, style, g_strdup_vprintf(format, args));
    va_end(args);
}

void table_add_count(struct table *table, int64_t count)
{
    table_take(table, STYLE_PLAIN, text_count(count, NULL));
}

void table_add_time(struct table *table, int64_t ns)
{
    table_take(table, STYLE_PLAIN, ns < 0 ? g_strdup("-") : units_format_time(ns));
}
