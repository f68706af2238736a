#include "base/cli.h"
#include "reports/common/filter_options.h"
#include "reports/export/export.h"
#include "store/read/open.h"

#include <sys/stat.h>

static const struct format {
    const char *name;
    bool (*write)(const struct export_request *request, GError **error);
} formats[] = {
    {"json", export_agent},        {"jsonl", export_jsonl}, {"npy", export_npy},
    {"perfetto", export_perfetto}, {"flame", export_flame}, {"java", export_java},
    {"calls", export_calls},       {"index", export_index}, {"html", export_html},
};

static const char examples[] =
    "Formats:\n"
    "  json      the ND4J Log Analyzer's folder, jsonReports (the default)\n"
    "  html      a page: warnings, the loss, each layer's course and time, and the ops\n"
    "  jsonl     one op a line\n"
    "  npy       a folder, arrays, with a NumPy file for each array\n"
    "  perfetto  a timeline of ops by thread\n"
    "  flame     folded stacks, weighted by nanoseconds or by live bytes\n"
    "  java      a program that runs one op again, and says whether the result matches\n"
    "  calls     a line for each entry and exit of a traced function\n"
    "  index     the log's sources, as JSON\n"
    "\n"
    "Examples:\n"
    "  oplog-export oplog.db\n"
    "  oplog-export --format html -o run.html oplog.db\n"
    "  oplog-export --format jsonl oplog.db | jq .op\n"
    "  oplog-export --format npy --op 'conv*' --from 100 --to 200 -o conv oplog.db\n"
    "  oplog-export --format npy --layer middle --phase forward --iteration 4 oplog.db\n"
    "  oplog-export --format java --from 44 --to 44 -o Op44.java oplog.db\n";

static const struct format *find_format(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_strcmp0(name, formats[i].name) == 0)
            return &formats[i];
        g_string_append_printf(names, "%s%s", i ? "|" : "", formats[i].name);
    }
    error_set(error, "there is no format '%s'; use --format %s", name, names->str);
    return NULL;
}

static bool find_weight(const struct format *format, const char *name, enum flame_weight *weight,
                        GError **error)
{
    static const char *const names[] = {
        [WEIGHT_TIME] = "time", [WEIGHT_PEAK_BYTES] = "peak", [WEIGHT_END_BYTES] = "end"};
    if (format->write != export_flame)
        return fail(error, "--weight goes with --format flame");
    for (*weight = 0; *weight < G_N_ELEMENTS(names); ++*weight)
        if (g_str_equal(name, names[*weight]))
            return true;
    return fail(error, "--weight takes time, peak or end, not '%s'", name);
}

/* An export of a log with gaps has the same gaps, and nothing in it shows them. */
static void say_what_is_missing(const struct log_reader *reader)
{
    g_autoptr(GPtrArray) gaps = export_gaps(log_reader_run(reader), false);
    for (guint i = 0; i < gaps->len; i++)
        cli_say("%s: %s", log_reader_path(reader), (char *)gaps->pdata[i]);
}

static bool export(char **argv, GError **error)
{
    g_autofree char *format_name = NULL;
    g_autofree char *output = NULL;
    g_autofree char *weight_name = NULL;
    gboolean without_values = FALSE;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "One of those below (json)", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "The folder, or a file in place of standard output", "PATH"},
        {"no-values", 0, 0, G_OPTION_ARG_NONE, &without_values, "Leave the elements out of jsonl",
         NULL},
        {"weight", 0, 0, G_OPTION_ARG_STRING, &weight_name,
         "Weigh flame by time, or by the bytes that are live at the peak or the end",
         "time|peak|end"},
        {0},
    };
    g_autoptr(GPtrArray) filters = g_ptr_array_new();
    options_append(filters, filter_options);
    g_autoptr(OptionParser) parser = option_parser_new(filters);
    const struct cli cli = {.name = "oplog-export",
                            .operands = "LOG",
                            .summary =
                                "Write the ops of a log, or of a folder of logs, for other tools.",
                            .examples = examples,
                            .options = options,
                            .more_options = option_parser_entries(parser)};
    g_auto(GStrv) logs = cli_parse(&cli, argv, error);
    g_autoptr(GHashTable) given = options_given_new();
    g_auto(Filter) filter = FILTER_ALL;
    if (!logs || !option_parser_finish(parser, given, error) ||
        !filter_from_options(given, &filter, error))
        return false;
    if (g_strv_length(logs) != 1)
        return fail(error, "give one log, as in oplog-export oplog.db");
    g_autoptr(LogReader) reader = log_reader_open(logs[0], error);
    const struct format *format = reader ? find_format(format_name ?: "json", error) : NULL;
    enum flame_weight weight = WEIGHT_TIME;
    if (!format || (weight_name && !find_weight(format, weight_name, &weight, error)))
        return false;
    if (without_values && format->write != export_jsonl)
        return fail(error, "--no-values goes with --format jsonl");

    g_autoptr(ReadAhead) ops = read_ahead_new(reader, filter.first, filter.last);
    g_autoptr(FilterMatcher) matcher = filter_matcher_new(&filter);
    const struct export_request request = {reader,  ops,    log_reader_run(reader), &filter,
                                           matcher, output, without_values,         weight};
    if (!format->write(&request, error) || !export_check(&request, error))
        return false;
    say_what_is_missing(reader);
    return true;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    /* An export holds the program's data, as the log does. */
    umask(S_IRWXG | S_IRWXO);
    g_autoptr(GError) error = NULL;
    return export(argv, &error) ? EXIT_SUCCESS : cli_fail(error);
}
