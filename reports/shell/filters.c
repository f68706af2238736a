#include "reports/shell/filters.h"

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

void filters_add_line_range(struct filter *filter, const struct line_range *line_range)
{
    if (!filter->line_ranges) {
        filter->line_ranges = g_array_new(FALSE, FALSE, sizeof(struct line_range));
        g_array_set_clear_func(filter->line_ranges, (GDestroyNotify)line_range_clear);
    }
    g_array_append_vals(filter->line_ranges, line_range, 1);
}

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

static bool parse_lists(const struct request *request, struct filter *filter, GError **error)
{
    for (char *const *line = request_values(request, "line"); line && *line; line++) {
        struct line_range line_range;
        if (!line_range_parse(*line, &line_range, error))
            return false;
        filters_add_line_range(filter, &line_range);
    }
    char *const *shapes = request_values(request, "shape");
    filter->shapes = shapes ? g_new0(char *, g_strv_length((char **)shapes) + 1) : NULL;
    for (size_t i = 0; shapes && shapes[i]; i++)
        if (!(filter->shapes[i] = parse_shape(shapes[i], error)))
            return false;
    for (char *const *dtype = filter->dtypes; dtype && *dtype; dtype++)
        if (!strpbrk(*dtype, "*?[") && !dtype_named(*dtype))
            return fail(error, "'%s' is not a type; spell it as NumPy does, as in float32", *dtype);
    return true;
}

bool filters_parse(const struct request *request, struct filter *filter, GError **error)
{
    *filter = FILTER_ALL;
    filter->names = request_values(request, "op");
    filter->classes = request_values(request, "class");
    filter->excluded = request_values(request, "exclude");
    filter->threads = request_values(request, "thread");
    filter->pids = request_values(request, "process");
    filter->hosts = request_values(request, "host");
    filter->executors = request_values(request, "executor");
    filter->applications = request_values(request, "application");
    filter->statuses = request_values(request, "status");
    filter->dtypes = request_values(request, "type");
    const char *slower = request_value(request, "slower"),
               *faster = request_value(request, "faster");
    return parse_lists(request, filter, error) &&
           (!slower || units_parse_time(slower, &filter->shortest_ns, error)) &&
           (!faster || units_parse_time(faster, &filter->longest_ns, error)) &&
           cli_parse_op_range(request_value(request, "from"), request_value(request, "to"),
                              &filter->first, &filter->last, error);
}

bool filters_given(const struct request *request)
{
    for (const struct option *option = filter_options; option->name; option++)
        if (request_flag(request, option->name))
            return true;
    return false;
}

static bool note_found(G_GNUC_UNUSED const struct op_header *op, void *found)
{
    *(bool *)found = true;
    return false;
}

bool filters_pass_any(const struct filter *filter, struct log_reader *reader)
{
    bool found = false;
    filter_ops(filter, reader, note_found, &found);
    return found;
}
