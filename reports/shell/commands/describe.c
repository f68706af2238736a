/* The command describe, and what it says of all the ops of a name or a line. */
#include "base/text.h"
#include "base/units.h"
#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/commands/describe_op.h"
#include "reports/shell/filters.h"
#include "reports/shell/render/show.h"
#include "reports/shell/spelling.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_ROWS = 10, SHAPED_OPS = 10000 };

struct group {
    const char *subject;
    struct total all;
    GArray *names, *lines, *sites, *layers, *shapes;
    int64_t shaped; /* how many ops the shapes are of */
    int64_t rows;
};

static void print_as_json(struct log_reader *reader, const struct group *group)
{
    g_autoptr(Json) out = json_new_object();
    json_add_text(out, "subject", group->subject);
    show_add_counts(out, &group->all);
    show_add_tallies(out, "names", reader, group->names, TOTAL_NAME, INT64_MAX);
    show_add_tallies(out, "lines", reader, group->lines, TOTAL_LINE, INT64_MAX);
    show_add_tallies(out, "sites", reader, group->sites, TOTAL_SITE, INT64_MAX);
    show_add_tallies(out, "layers", reader, group->layers, TOTAL_LAYER, INT64_MAX);
    json_add_integer(out, "shapes_cover", group->shaped);
    json_begin_array(out, "shapes");
    for (guint i = 0; i < group->shapes->len; i++) {
        const struct total *total = &g_array_index(group->shapes, struct total, i);
        g_autoptr(Op) op = log_reader_op(reader, total->first.id);
        json_begin_object(out, NULL);
        json_add_text(out, "op", total->first.name);
        if (op)
            show_add_shapes(out, op);
        show_add_counts(out, total);
        json_end(out);
    }
    json_print(out);
}

static void print_rest(const GArray *tallies, int64_t shown)
{
    if (tallies->len > shown)
        terminal_line("  and %" PRId64 " more; -v lists them", tallies->len - shown);
}

static void print_section(struct log_reader *reader, const struct group *group, const char *heading,
                          const GArray *tallies, enum total_key key)
{
    terminal_heading(heading);
    show_tallies(reader, tallies, key, 2, group->rows);
    print_rest(tallies, group->rows);
}

static void print_shapes(struct log_reader *reader, const struct group *group)
{
    g_autofree char *ops = text_count(group->shaped, "op");
    g_autofree char *heading = g_strdup_printf("Shapes in the first %s; -v reads all", ops);
    terminal_heading(group->shaped < group->all.ops ? heading : "Shapes");
    struct table *table = TABLE(2, ">ops", ">time", ">first", "op", "arrays");
    for (guint i = 0; i < MIN(group->shapes->len, group->rows); i++) {
        const struct total *total = &g_array_index(group->shapes, struct total, i);
        g_autoptr(Op) op = log_reader_op(reader, total->first.id);
        table_add_count(table, total->ops);
        table_add_time(table, total->total_ns);
        table_add(table, STYLE_PLAIN, "%" PRId64, total->first.id);
        table_add(table, STYLE_NAME, "%s", total->first.name);
        table_take(table, STYLE_PLAIN, op ? show_arrays(op) : NULL);
    }
    table_end(table);
    print_rest(group->shapes, group->rows);
}

static void print_as_text(struct log_reader *reader, const struct group *group, bool verbose)
{
    const struct total *all = &group->all;
    g_autofree char *ops = text_count(all->ops, "op");
    g_autofree char *time = units_format_time(all->total_ns);
    g_autofree char *longest = units_format_time(all->longest_ns);
    terminal_print(STYLE_NAME, "%s", group->subject);
    terminal_line(": %s in %s; the first is op %" PRId64 ", and the longest op %" PRId64 " (%s)",
                  ops, time, all->first.id, all->slowest, longest);
    print_section(reader, group, "Names", group->names, TOTAL_NAME);
    print_section(reader, group, "Lines", group->lines, TOTAL_LINE);
    if (stack_site(all->first.stack) != stack_headline(all->first.stack) ||
        group->sites->len != group->lines->len)
        print_section(reader, group, "Sites", group->sites, TOTAL_SITE);
    if (group->layers->len)
        print_section(reader, group, "Layers", group->layers, TOTAL_LAYER);
    print_shapes(reader, group);
    describe_stack(reader, all->first.stack, verbose, "Stack of the first");
}

static GArray *by_time(GArray *tallies)
{
    g_array_sort(tallies, total_compare_time);
    return tallies;
}

static void describe_group(const struct request *request, const struct filter *filter,
                           const GArray *tallies, bool verbose)
{
    struct log_reader *reader = request->reader;
    g_autoptr(GArray) names = by_time(total_by(tallies, TOTAL_NAME));
    g_autoptr(GArray) lines = by_time(total_by(tallies, TOTAL_LINE));
    g_autoptr(GArray) sites = by_time(total_by(tallies, TOTAL_SITE));
    g_autoptr(GArray) layers = by_time(total_by(tallies, TOTAL_LAYER));
    g_autoptr(GArray) shapes =
        by_time(total_shapes(reader, filter, verbose ? INT64_MAX : SHAPED_OPS, false));
    struct group group = {request->operands[0],
                          total_sum(tallies),
                          names,
                          lines,
                          sites,
                          layers,
                          shapes,
                          total_sum(shapes).ops,
                          verbose ? INT64_MAX : SHOWN_ROWS};
    if (!log_reader_check(reader, NULL))
        return;
    if (request->json)
        print_as_json(reader, &group);
    else
        print_as_text(reader, &group, verbose);
}

static bool refuse_name(struct log_reader *reader, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = scan_words(reader, WORDS_OP_NAMES);
    g_autofree char *advice = spelling_advice(name, names, "ls names lists them");
    return fail(error, "no op is named '%s'; %s", name, advice);
}

static bool describe(struct request *request, GError **error)
{
    g_autofree char *stopped =
        request->stopped_op == NO_OP ? NULL : g_strdup_printf("%" PRId64, request->stopped_op);
    char *subject = request->operands[0] ?: stopped;
    bool verbose = request_flag(request, "verbose");
    if (!subject)
        return fail(error, "describe takes an op's id, an op name or FILE:LINE; see help describe");
    if (!subject[strspn(subject, "-" G_CSET_DIGITS)]) {
        g_autoptr(Op) op = request_op(request, subject, error);
        if (op)
            describe_op(request, op, verbose);
        return op;
    }
    g_auto(Filter) filter = FILTER_ALL;
    bool is_line_range = strpbrk(subject, ".:");
    struct line_range line_range;
    if (is_line_range && !line_range_parse(subject, &line_range, error))
        return false;
    if (is_line_range)
        filter_add_line_range(&filter, &line_range);
    else
        filter.names = request->operands;
    g_autoptr(GArray) tallies = total_ops(request->reader, &filter);
    if (!tallies->len && is_line_range)
        return fail(error, "no op has %s on its stack; ls lines and ls sites list some", subject);
    if (!tallies->len)
        return refuse_name(request->reader, subject, error);
    describe_group(request, &filter, tallies, verbose);
    return true;
}

const struct command command_describe = {
    .name = "describe",
    .operands = "ID|NAME|FILE:LINE",
    .summary = "Show all about an op, or about the ops of a name or a line",
    .details = "An op is shown with its arguments, its arrays and their summaries, the ops that\n"
               "wrote each input and that read each output, and its stack with its source.\n"
               "At a breakpoint, describe alone shows the stopped op.\n",
    .examples = "describe 17\ndescribe matmul\ndescribe Demo.java:27 -v\ndescribe Demo.main\n",
    .options =
        (const struct option[]){
            {.name = "verbose",
             .letter = 'v',
             .help = "Add strides, addresses and hashes, and shorten nothing"},
            {0},
        },
    .topic = TOPIC_OP_NAME,
    .most_operands = 1,
    .reads_log = true,
    .run = describe,
};
