#include "reports/shell/render/grid.h"

#include "reports/common/terminal.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/digits.h"

#include <math.h>
#include <string.h>

/* NumPy's defaults. */
enum { MOST_ELEMENTS = 1000, EDGE = 3, LINE_WIDTH = 75 };

struct grid {
    const struct slice *slice;
    bool shortened;
    struct digits digits;
    int column;
    int owed; /* spaces, which NumPy drops at the end of a line */
};

static int64_t next_shown(const struct grid *grid, int axis, int64_t index)
{
    int64_t size = grid->slice->shape[axis];
    return grid->shortened && index + 1 == EDGE && size > 2 * EDGE ? size - EDGE : index + 1;
}

static void list_shown(const struct grid *grid, int axis, int64_t offset, GArray *shown)
{
    const struct slice *slice = grid->slice;
    if (axis == slice->rank) {
        g_array_append_vals(shown, &(size_t){offset}, 1);
        return;
    }
    for (int64_t i = 0; i < slice->shape[axis]; i = next_shown(grid, axis, i))
        list_shown(grid, axis + 1, offset + i * slice->steps[axis], shown);
}

static void put(struct grid *grid, enum style style, const char *text)
{
    g_autofree char *bare = g_strchomp(g_strdup(text));
    terminal_indent(grid->owed);
    terminal_print(style, "%s", bare);
    grid->column += (int)g_utf8_strlen(text, -1);
    grid->owed = (int)(strlen(text) - strlen(bare));
}

static void break_line(struct grid *grid, int newlines, int indent)
{
    while (newlines--)
        terminal_newline();
    grid->column = grid->owed = indent;
}

/* Each open bracket keeps one column free for its closing one. */
static void put_word(struct grid *grid, enum style style, const char *word, bool is_first)
{
    int rank = grid->slice->rank;
    grid->column += !is_first;
    grid->owed += !is_first;
    if (!is_first && grid->column + g_utf8_strlen(word, -1) > LINE_WIDTH - rank)
        break_line(grid, 1, rank);
    put(grid, style, word);
}

static void put_element(struct grid *grid, size_t index, bool is_first)
{
    const struct elements *elements = grid->slice->elements;
    g_autofree char *word = digits_spell(&grid->digits, index);
    bool is_bad =
        elements->dtype->kind == DTYPE_FLOAT && !isfinite(elements_number(elements, index));
    put_word(grid, is_bad ? STYLE_PROBLEM : STYLE_PLAIN, word, is_first);
}

static void put_axis(struct grid *grid, int axis, int64_t offset)
{
    const struct slice *slice = grid->slice;
    int below = slice->rank - axis - 1;
    put(grid, STYLE_PLAIN, "[");
    for (int64_t i = 0, last = -1; i < slice->shape[axis] && !interrupt_pending();
         last = i, i = next_shown(grid, axis, i)) {
        if (i > last + 1 && below)
            break_line(grid, below, axis + 1);
        if (i > last + 1)
            put_word(grid, STYLE_PLAIN, "...", below);
        if (i && below)
            break_line(grid, below, axis + 1);
        if (below)
            put_axis(grid, axis + 1, offset + i * slice->steps[axis]);
        else
            put_element(grid, offset + i * slice->steps[axis], i == 0);
    }
    put(grid, STYLE_PLAIN, "]");
}

void grid_print(const struct slice *slice, bool whole)
{
    if (!slice->length || !slice->rank) {
        g_autofree char *text =
            slice->length ? digits_spell_alone(slice->elements, slice->first) : g_strdup("[]");
        terminal_line("%s", text);
        return;
    }
    struct grid grid = {.slice = slice, .shortened = !whole && slice->length > MOST_ELEMENTS};
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(size_t));
    list_shown(&grid, 0, slice->first, shown);
    grid.digits = digits_choose(slice->elements, shown);
    put_axis(&grid, 0, slice->first);
    terminal_newline();
}
