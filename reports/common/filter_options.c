#include "reports/common/filter_options.h"

#include "base/cli.h"
#include "base/units.h"

#include <string.h>

static const char *const statuses[] = {"ok", "failed", "crashed", "unfinished", NULL};

const struct option filter_options[] = {
    {.name = "op", .value = "GLOB", .help = "Only ops of this name", .topic = TOPIC_OP_NAME},
    {.name = "class",
     .letter = 'c',
     .value = "NAME",
     .help = "Only ops with this class or package on their stack",
     .topic = TOPIC_CLASS},
    {.name = "exclude",
     .letter = 'x',
     .value = "NAME",
     .help = "No ops with this class or package on their stack",
     .topic = TOPIC_CLASS},
    {.name = "line",
     .value = "FILE:N[-M]",
     .help = "Only ops with such a line on their stack",
     .topic = TOPIC_SOURCE_FILE},
    {.name = "layer",
     .value = "GLOB",
     .help = "Only ops of layers with this name or index",
     .topic = TOPIC_LAYER},
    {"phase", 0, "PHASE", "Only ops of this phase", .choices = phase_names},
    {.name = "iteration",
     .value = "N[-M]",
     .help = "Only ops of these iterations, which count from 0"},
    {.name = "variable",
     .value = "GLOB",
     .help = "Only ops that compute this SameDiff variable",
     .topic = TOPIC_VARIABLE},
    {.name = "test",
     .value = "GLOB",
     .help = "Only ops of this test, as in NetTest.trains",
     .topic = TOPIC_TEST},
    {.name = "thread",
     .value = "GLOB",
     .help = "Only ops of threads with this name or tid",
     .topic = TOPIC_THREAD},
    {.name = "process", .value = "PID", .help = "Only ops of this process"},
    {.name = "host", .value = "GLOB", .help = "Only ops on this host"},
    {.name = "executor", .value = "ID", .help = "Only ops of this Spark executor"},
    {.name = "application",
     .value = "GLOB",
     .help = "Only ops of the executors of this Spark application"},
    {.name = "type",
     .value = "DTYPE",
     .help = "Only ops with an array of this type",
     .topic = TOPIC_DTYPE},
    {.name = "shape",
     .value = "SHAPE",
     .help = "Only ops with an array of this shape, as in 64,784 or '64,*'"},
    {"status", 0, "STATUS", "Only ops that ended so", .choices = statuses},
    {.name = "slower", .value = "TIME", .help = "Only ops that took at least this long, as in 2ms"},
    {.name = "faster", .value = "TIME", .help = "Only ops that took at most this long"},
    {.name = "from", .value = "N", .help = "Only ops from this id on"},
    {.name = "to", .value = "N", .help = "Only ops up to this id"},
    {0},
};

/* "[2, 3]", "(2,3)", "2x3" and "2,3" all become "[2,3]". */
static char *parse_shape(const char *text, GError **error)
{
    if (!g_regex_match_simple("^[[(]? *((\\d+|\\*) *([,x] *(?=[\\d*])|,? *(?![ \\d*])))*[])]?$",
                              text, G_REGEX_RAW, 0)) {
        error_set(error, "'%s' is not a shape; write it like 64,784, with * for any size", text);
        return NULL;
    }
    g_auto(GStrv) sizes = g_strsplit_set(text, "[](), x", -1);
    GString *shape = g_string_new("[");
    for (char **size = sizes; *size; size++)
        if (**size)
            g_string_append_printf(shape, "%s%s", shape->len > 1 ? "," : "", *size);
    return g_string_free(g_string_append_c(shape, ']'), FALSE);
}

static bool parse_iterations(const char *text, struct filter *filter, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    const char *last = !ends[0] ? NULL : ends[1] ?: ends[0];
    struct iteration_range range = {.last = INT64_MAX};
    if (!last || !g_ascii_string_to_signed(ends[0], 10, 0, INT64_MAX, &range.first, NULL) ||
        (last[0] && !g_ascii_string_to_signed(last, 10, range.first, INT64_MAX, &range.last, NULL)))
        return fail(error,
                    "--iteration takes a number from 0, or a range such as 5-9 or 5-, not '%s'",
                    text);
    if (!filter->iterations)
        filter->iterations = g_array_new(FALSE, FALSE, sizeof range);
    g_array_append_val(filter->iterations, range);
    return true;
}

static bool parse_lists(GHashTable *given, struct filter *filter, GError **error)
{
    for (char *const *line = g_hash_table_lookup(given, "line"); line && *line; line++) {
        struct line_range line_range;
        if (!line_range_parse(*line, &line_range, error))
            return false;
        filter_add_line_range(filter, &line_range);
    }
    for (char *const *text = g_hash_table_lookup(given, "iteration"); text && *text; text++)
        if (!parse_iterations(*text, filter, error))
            return false;
    char *const *shapes = g_hash_table_lookup(given, "shape");
    filter->shapes = shapes ? g_new0(char *, g_strv_length((char **)shapes) + 1) : NULL;
    for (size_t i = 0; shapes && shapes[i]; i++)
        if (!(filter->shapes[i] = parse_shape(shapes[i], error)))
            return false;
    for (char *const *dtype = filter->dtypes; dtype && *dtype; dtype++)
        if (!strpbrk(*dtype, "*?[") && !dtype_named(*dtype))
            return fail(error, "'%s' is not a type; spell it as NumPy does, as in float32", *dtype);
    return true;
}

bool filter_from_options(GHashTable *given, struct filter *filter, GError **error)
{
    *filter = FILTER_ALL;
    filter->owner = g_hash_table_ref(given);
    filter->layers = g_hash_table_lookup(given, "layer");
    filter->phases = g_hash_table_lookup(given, "phase");
    filter->variables = g_hash_table_lookup(given, "variable");
    filter->tests = g_hash_table_lookup(given, "test");
    filter->names = g_hash_table_lookup(given, "op");
    filter->classes = g_hash_table_lookup(given, "class");
    filter->excluded = g_hash_table_lookup(given, "exclude");
    filter->threads = g_hash_table_lookup(given, "thread");
    filter->pids = g_hash_table_lookup(given, "process");
    filter->hosts = g_hash_table_lookup(given, "host");
    filter->executors = g_hash_table_lookup(given, "executor");
    filter->applications = g_hash_table_lookup(given, "application");
    filter->statuses = g_hash_table_lookup(given, "status");
    filter->dtypes = g_hash_table_lookup(given, "type");
    const char *slower = options_last_value(given, "slower"),
               *faster = options_last_value(given, "faster");
    return parse_lists(given, filter, error) &&
           (!slower || units_parse_time(slower, &filter->shortest_ns, error)) &&
           (!faster || units_parse_time(faster, &filter->longest_ns, error)) &&
           cli_parse_op_range(options_last_value(given, "from"), options_last_value(given, "to"),
                              &filter->first, &filter->last, error);
}

bool filter_parse(const char *text, struct filter *filter, GError **error)
{
    *filter = FILTER_ALL;
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    options_append(options, filter_options);
    g_autoptr(OptionParser) parser = option_parser_new(options);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, option_parser_entries(parser), NULL);

    g_autofree char *line = g_strconcat("filters ", text, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        return fail(error, "the filters '%s' have a quote that is not closed", text);
    if (!g_option_context_parse_strv(context, &words, &cause))
        return fail(error, "%s; oplog help ls lists the filters", cause->message);
    g_autoptr(GHashTable) given = options_given_new();
    return option_parser_finish(parser, given, error) &&
           (!words[1] ||
            fail(error, "'%s' is not a filter; write them as in '--iteration 5 --layer out'",
                 words[1])) &&
           filter_from_options(given, filter, error);
}
