#include "reports/shell/find/matches.h"

#include "base/text.h"
#include "reports/common/op_json.h"
#include "reports/common/scope_text.h"
#include "reports/shell/find/npy.h"
#include "reports/shell/render/show.h"

#include <inttypes.h>

struct row {
    const struct npy_array *given;
    const struct nearest *nearest; /* NULL if it was skipped */
    struct op *op;                 /* NULL if nothing was found */
    enum side side;
    unsigned position;
};

struct matches {
    struct log_reader *reader;
    struct row *rows;
    guint count;
    const struct row *first_unmatched; /* or NULL */
    int64_t skipped, estimated, incomplete;
};

static void locate(struct row *row)
{
    for (row->side = INPUTS; row->side < SIDES; row->side++) {
        for (row->position = 0; row->position < row->op->counts[row->side]; row->position++) {
            const struct array *array = &row->op->arrays[row->side][row->position];
            if (array->content == row->nearest->array.content &&
                array->layout == row->nearest->array.layout)
                return;
        }
    }
    g_clear_pointer(&row->op, op_free);
}

struct matches *matches_new(struct log_reader *reader, const GPtrArray *arrays, const GArray *found)
{
    struct matches *matches = g_new(struct matches, 1);
    *matches = (struct matches){
        .reader = reader, .rows = g_new0(struct row, arrays->len), .count = arrays->len};
    for (guint i = 0, next = 0; i < arrays->len; i++) {
        struct row *row = &matches->rows[i];
        row->given = arrays->pdata[i];
        if (!row->given->elements.length) {
            matches->skipped++;
            continue;
        }
        const struct nearest *nearest = &g_array_index(found, struct nearest, next++);
        row->nearest = nearest;
        if (nearest->op != NO_OP && (row->op = log_reader_op(reader, nearest->op)))
            locate(row);
        matches->estimated += nearest->closeness.is_estimate;
        matches->incomplete += !nearest->matches && nearest->unseen;
        if (!nearest->matches && !matches->first_unmatched)
            matches->first_unmatched = row;
    }
    return matches;
}

void matches_free(struct matches *matches)
{
    for (guint i = 0; i < matches->count; i++)
        g_clear_pointer(&matches->rows[i].op, op_free);
    g_free(matches->rows);
    g_free(matches);
}

bool matches_are_complete(const struct matches *matches)
{
    return !matches->first_unmatched;
}

static const char *type_name(const struct npy_array *array)
{
    return array->layout.dtype ? array->layout.dtype->name : array->descr;
}

static const char *verdict_of(const struct row *row)
{
    return !row->nearest ? "skipped" : row->nearest->matches ? "match" : "no match";
}

/* ## Text */

static char *shape_text(const struct layout *layout)
{
    GString *text = g_string_new(NULL);
    layout_append_list(text, layout->shape, layout->rank);
    return g_string_free(text, FALSE);
}

static void append_call(GString *text, const char *method, const int64_t *numbers, int64_t count)
{
    g_string_append_printf(text, "%s%s(", text->len ? "." : "", method);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%" PRId64, i ? "," : "", numbers[i]);
    g_string_append_c(text, ')');
}

/* What NumPy would have to do to the given array; nothing for a change of shape alone. */
static char *arrangement_text(const struct nearest *nearest)
{
    const struct arrangement *way = &nearest->arrangement;
    GString *text = g_string_new(NULL);
    if (way->rank != nearest->layout->rank ||
        memcmp(way->shape, nearest->layout->shape, way->rank * sizeof *way->shape) != 0)
        append_call(text, "reshape", way->shape, way->rank);
    if (arrangement_moves(way))
        append_call(text, "transpose", way->axes, way->rank);
    return g_string_free(text, FALSE);
}

static char *error_text(const struct closeness *closeness)
{
    return g_strdup_printf("%s%.2g", closeness->is_estimate ? "~" : "", closeness->error);
}

static void add_row(struct table *table, const struct row *row)
{
    const struct npy_array *given = row->given;
    table_add(table, STYLE_NAME, "%s", given->name);
    table_take(table, STYLE_PLAIN, shape_text(&given->layout));
    enum style style = !row->nearest           ? STYLE_KIND
                       : row->nearest->matches ? STYLE_GOOD
                                               : STYLE_PROBLEM;
    table_add(table, style, "%s", verdict_of(row));
    if (!row->nearest || !row->op) {
        table_add(table, STYLE_PLAIN, "-");
        if (!given->layout.dtype)
            table_add(table, STYLE_PLAIN, "its type is %s", given->descr);
        else
            table_add(table, STYLE_PLAIN, row->nearest ? "none of that length" : "it is empty");
        table_take(table, STYLE_PLAIN, NULL);
        table_take(table, STYLE_PLAIN, NULL);
        return;
    }
    g_autofree char *shape = shape_text(row->nearest->array.layout);
    table_take(table, STYLE_PLAIN, error_text(&row->nearest->closeness));
    table_add(table, STYLE_PLAIN, "op %" PRId64 " %s %s%u %s", row->op->id, row->op->name,
              row->side == INPUTS ? "in" : "out", row->position, shape);
    table_take(table, STYLE_PLAIN, scope_place_text(row->op->scope) ?: show_lines(row->op->stack));
    table_take(table, STYLE_PLAIN, arrangement_text(row->nearest));
}

static void print_first_unmatched(const struct matches *matches)
{
    const struct row *row = matches->first_unmatched, *before = NULL;
    for (const struct row *other = matches->rows; other < row; other++)
        before = other->op ? other : before;
    terminal_print(STYLE_PROBLEM, "The first array with no match is '%s'.", row->given->name);
    if (before)
        terminal_print(STYLE_PLAIN, " The one before it, '%s', matches at op %" PRId64 ".",
                       before->given->name, before->op->id);
    terminal_newline();
    if (!row->op) {
        g_autofree char *length = text_count(row->given->layout.length, "element");
        terminal_line("No array with a summary has %s. Check the layer's size, and the batch's.",
                      length);
        return;
    }
    const struct closeness *closeness = &row->nearest->closeness;
    g_autofree char *scope = scope_text(row->op);
    g_autofree char *lines = show_lines(row->op->stack);
    g_autofree char *error = error_text(closeness);
    g_autofree char *nonfinite = text_count(closeness->nonfinite, "element");
    terminal_line("The nearest is %s %u of op %" PRId64 " %s%s%s, at %s.", side_noun(row->side),
                  row->position, row->op->id, row->op->name, scope ? " " : "", scope ?: "", lines);
    if (closeness->nonfinite)
        terminal_line("They differ in %s where one has a NaN or an infinity.", nonfinite);
    else
        terminal_line("Its error is %s, and the tolerance is %.2g.", error,
                      row->nearest->tolerance);
}

void matches_print(const struct matches *matches)
{
    struct table *table =
        TABLE(0, "array", "shape", "verdict", ">error", "nearest", "where", "after");
    for (guint i = 0; i < matches->count; i++)
        add_row(table, &matches->rows[i]);
    table_end(table);
    terminal_newline();
    if (matches->first_unmatched) {
        print_first_unmatched(matches);
    } else {
        terminal_print(STYLE_GOOD, "Every array has a match%s.",
                       matches->skipped ? ", apart from those that were skipped" : "");
        terminal_newline();
    }
    if (matches->estimated)
        terminal_line(
            "Errors with a ~ are estimates from summaries: the log has no values of those "
            "arrays. To keep them, record with --values full and a larger --budget.");
    g_autofree char *incomplete = text_count(matches->incomplete, "array");
    if (matches->incomplete)
        terminal_line("For %s with no match, the log has others of that length with no summary, "
                      "which could not be compared.",
                      incomplete);
}

/* ## JSON */

static void add_nearest(struct op_json *ops, struct json *out, const struct row *row)
{
    const struct nearest *nearest = row->nearest;
    const struct arrangement *way = &nearest->arrangement;
    json_begin_object(out, "nearest");
    number_append_json(json_member(out, "error"), nearest->closeness.error);
    number_append_json(json_member(out, "tolerance"), nearest->tolerance);
    json_add_flag(out, "estimated", nearest->closeness.is_estimate);
    json_add_integer(out, "nonfinite", nearest->closeness.nonfinite);
    layout_append_list(json_member(out, "reshape"), way->shape, (int)way->rank);
    layout_append_list(json_member(out, "transpose"), way->axes, (int)way->rank);
    json_add_text(out, "side", side_noun(row->side));
    json_add_integer(out, "position", row->position);
    op_json_add(ops, out, "op", row->op);
    json_end(out);
}

void matches_print_json(const struct matches *matches)
{
    g_autoptr(OpJson) ops = op_json_new(matches->reader, NULL);
    g_autoptr(Json) out = json_new_object();
    json_add_text(out, "first_unmatched",
                  matches->first_unmatched ? matches->first_unmatched->given->name : NULL);
    json_begin_array(out, "arrays");
    for (const struct row *row = matches->rows; row < matches->rows + matches->count; row++) {
        const struct layout *layout = &row->given->layout;
        json_begin_object(out, NULL);
        json_add_text(out, "name", row->given->name);
        json_add_text(out, "dtype", type_name(row->given));
        layout_append_list(json_member(out, "shape"), layout->shape, layout->rank);
        json_add_text(out, "verdict", verdict_of(row));
        json_add_integer(out, "unseen", row->nearest ? row->nearest->unseen : 0);
        if (row->nearest && row->op)
            add_nearest(ops, out, row);
        else
            json_add_null(out, "nearest");
        json_end(out);
    }
    json_print(out);
}
