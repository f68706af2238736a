#include "base/cli.h"
#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/commands/ls_ops.h"
#include "reports/shell/filters.h"
#include "reports/shell/render/show.h"
#include "reports/shell/spelling.h"
#include "store/read/query.h"

#include <string.h>

static const char *const subjects[] = {"ops",        "names",  "sites",     "lines",
                                       "threads",    "layers", "variables", "phases",
                                       "iterations", "tests",  "tables",    NULL};
static const char *const orders[] = {"id", "time", "count", "name", NULL};

static const struct {
    const char *subject;
    enum total_key key;
} keys[] = {
    {"names", TOTAL_NAME},     {"sites", TOTAL_SITE},           {"lines", TOTAL_LINE},
    {"threads", TOTAL_THREAD}, {"layers", TOTAL_LAYER},         {"variables", TOTAL_VARIABLE},
    {"phases", TOTAL_PHASE},   {"iterations", TOTAL_ITERATION}, {"tests", TOTAL_TEST},
};

static int compare_frames(const struct frame *a, const struct frame *b)
{
    if (!a || !b)
        return !a - !b;
    return g_strcmp0(a->file, b->file) ?: (a->line > b->line) - (a->line < b->line);
}

static int compare_subjects(const struct op_header *a, const struct op_header *b,
                            enum total_key key)
{
    switch (key) {
    case TOTAL_SITE:
        return compare_frames(stack_site(a->stack), stack_site(b->stack));
    case TOTAL_LINE:
        return compare_frames(stack_headline(a->stack), stack_headline(b->stack));
    case TOTAL_THREAD:
        return strcmp(a->thread->name, b->thread->name);
    case TOTAL_LAYER:
        return g_strcmp0(a->scope->layer, b->scope->layer);
    case TOTAL_VARIABLE:
        return strcmp(a->scope->variable, b->scope->variable);
    case TOTAL_PHASE:
        return strcmp(phase_name(a->scope->phase), phase_name(b->scope->phase));
    case TOTAL_ITERATION:
        return (a->iteration > b->iteration) - (a->iteration < b->iteration);
    case TOTAL_TEST:
        return strcmp(a->test->name, b->test->name);
    default:
        return strcmp(a->name, b->name);
    }
}

struct sorting {
    const struct listing *listing;
    enum total_key key;
};

static gint compare_tallies(gconstpointer first, gconstpointer second, gpointer data)
{
    const struct total *a = first, *b = second;
    const struct sorting *sorting = data;
    enum order order = sorting->listing->order;
    int sign = order == BY_TIME    ? total_compare_time(a, b)
               : order == BY_COUNT ? (a->ops < b->ops) - (a->ops > b->ops)
               : order == BY_NAME  ? compare_subjects(&a->first, &b->first, sorting->key)
                                   : 0;
    sign = sign ?: (a->first.id > b->first.id) - (a->first.id < b->first.id);
    return sorting->listing->reverse ? -sign : sign;
}

static int64_t list_tallies(const struct request *request, const struct listing *listing,
                            enum total_key key)
{
    int64_t left_out;
    g_autoptr(GArray) tallies = total_ops_by(request->reader, &listing->filter, key, &left_out);
    if (!log_reader_check(request->reader, NULL))
        return 0;
    g_array_sort_with_data(tallies, compare_tallies, &(struct sorting){listing, key});
    if (request->json) {
        g_autoptr(Json) out = json_new();
        show_add_tallies(out, NULL, request->reader, tallies, key, listing->limit);
        json_print(out);
    } else {
        show_tallies(request->reader, tallies, key, 0, listing->limit);
        g_autofree char *rest = g_strconcat("had no ", show_key_name(key), NULL);
        fflush(stdout);
        cli_say_count(left_out, "op", rest);
    }
    return tallies->len + left_out;
}

static void list_tables(const struct request *request)
{
    g_autoptr(GArray) tables = query_tables(request->reader);
    g_autoptr(Json) out = json_new_array();
    g_autoptr(Table) text = TABLE(0, "name", ">rows", "columns");
    for (guint i = 0; i < tables->len; i++) {
        const struct stored_table *table = &g_array_index(tables, struct stored_table, i);
        if (request->json) {
            json_begin_object(out, NULL);
            json_add_text(out, "name", table->name);
            json_add_count(out, "rows", table->rows);
            json_add_text(out, "columns", table->columns);
            json_end(out);
            continue;
        }
        table_add(text, STYLE_NAME, "%s", table->name);
        if (table->rows < 0)
            table_add(text, STYLE_KIND, "view");
        else
            table_add_count(text, table->rows);
        table_add(text, STYLE_PLAIN, "%s", table->columns);
    }
    if (request->json)
        json_print(out);
}

static bool refuse_subject(const char *subject, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *name = subjects; *name; name++)
        g_ptr_array_add(names, (gpointer)*name);
    g_autofree char *otherwise = g_strdup_printf("for ops of that name, type: ls --op %s", subject);
    g_autofree char *advice = spelling_advice(subject, names, otherwise);
    return fail(
        error,
        "ls lists ops, names, sites, lines, threads, layers, variables, phases, iterations, "
        "tests or tables, not '%s'; %s",
        subject, advice);
}

static bool list(const struct request *request, const char *subject, struct listing *listing,
                 GError **error)
{
    if (!filters_parse(request, &listing->filter, error) ||
        !request_number(request, "limit", &listing->limit, error))
        return false;
    bool of_ops = g_str_equal(subject, "ops");
    if (of_ops && listing->order == BY_COUNT)
        return fail(error, "an op has no count to sort by; try: ls names --sort count");
    if (!of_ops && listing->grouped)
        return fail(error, "--group is for ops; try: ls lines");
    int64_t found = of_ops ? ls_ops(request, listing) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_equal(subject, keys[i].subject))
            found = list_tallies(request, listing, keys[i].key);
    if (!found && !request->json && log_reader_check(request->reader, NULL))
        cli_say(filters_given(request) ? "no op matches" : "the log holds no ops");
    return true;
}

static bool ls(struct request *request, GError **error)
{
    const char *subject = request->operands[0] ?: "ops";
    if (!g_strv_contains(subjects, subject))
        return refuse_subject(subject, error);
    if (g_str_equal(subject, "tables")) {
        if (g_hash_table_size(request->given) > request_flag(request, "json"))
            return fail(error, "ls tables takes no option but --json");
        list_tables(request);
        return true;
    }
    struct listing listing = {.limit = INT64_MAX,
                              .reverse = request_flag(request, "reverse"),
                              .grouped = request_flag(request, "group")};
    const char *order = request_value(request, "sort") ?: orders[BY_ID];
    while (!g_str_equal(orders[listing.order], order))
        listing.order++;
    bool listed = list(request, subject, &listing, error);
    filter_clear(&listing.filter);
    return listed;
}

const struct command command_ls = {
    .name = "ls",
    .operands = "[ops|names|sites|lines|threads|layers|variables|phases|iterations|tests|tables]",
    .summary = "List ops, or count them by name, line, thread, layer, iteration or test",
    .details =
        "A site is the first frame outside the classes that only carry ops down to libnd4j.\n"
        "A line is the first of your own. An op must pass every filter, and a filter that\n"
        "is repeated takes any of its values. Times are wall times.\n",
    .examples = "ls --op matmul --sort time --limit 5\n"
                "ls names --class org.deeplearning4j.nn.layers --sort time\n"
                "ls --line Demo.java:27 --shape 64,784\n"
                "ls layers --phase backward --sort time\n"
                "ls --layer middle --iteration 4\n"
                "ls --status failed --group\n",
    .options =
        (const struct option[]){
            {"sort", 's', "KEY", "The order (time and count put the greatest first)",
             .choices = orders},
            {.name = "reverse", .letter = 'r', .help = "Turn the order round"},
            {.name = "limit", .letter = 'n', .value = "N", .help = "Show only the first N"},
            {.name = "group",
             .letter = 'g',
             .help = "Put the ops under the lines of source that ran them"},
            {0},
        },
    .more_options = filter_options,
    .words = subjects,
    .most_operands = 1,
    .reads_log = true,
    .run = ls,
};
