#include "base/cli.h"
#include "reports/export/export.h"

#include <sys/stat.h>

static const struct format {
    const char *name;
    bool (*write)(const struct export_job *job, GError **error);
} formats[] = {
    {"jsonl", export_jsonl},
};

static const char examples[] =
    "Examples:\n"
    "  oplog-export --format jsonl oplog.db | jq .op\n"
    "  oplog-export --format jsonl --op 'conv*' --from 100 --to 200 -o conv.jsonl oplog.db\n";

static const struct format *find_format(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_strcmp0(name, formats[i].name) == 0)
            return &formats[i];
        g_string_append_printf(names, "%s%s", i ? "|" : "", formats[i].name);
    }
    if (name)
        error_set(error, "there is no format '%s'; use --format %s", name, names->str);
    else
        error_set(error, "say which format to write: --format %s", names->str);
    return NULL;
}

/* An export of a log with gaps has the same gaps, and nothing in it shows them. */
static void say_what_is_missing(const struct log_reader *reader)
{
    const struct run *run = log_reader_run(reader);
    if (run->ending == ENDING_NONE || run->ending == ENDING_FAILED)
        cli_say("%s: %s", log_reader_path(reader), run_cut_short(run));
    for (guint i = 0; i < run->losses->len; i++) {
        g_autofree char *text = loss_text(&g_array_index(run->losses, struct loss, i));
        cli_say("%s: lost: %s", log_reader_path(reader), text);
    }
}

static bool export(char **argv, GError **error)
{
    g_autofree char *format_name = NULL;
    g_autofree char *output = NULL;
    g_autofree char *from = NULL;
    g_autofree char *to = NULL;
    g_auto(GStrv) op_globs = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "jsonl: one op a line", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to write it", "PATH"},
        {"op", 0, 0, G_OPTION_ARG_STRING_ARRAY, &op_globs, "Only ops of this name; can be repeated",
         "GLOB"},
        {"from", 0, 0, G_OPTION_ARG_STRING, &from, "Only from this op id on", "N"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &to, "Only up to this op id", "N"},
        {0},
    };
    const struct cli cli = {"oplog-export", "LOG", "Write the ops of a log for other tools.",
                            examples, options};
    g_auto(GStrv) logs = cli_parse(&cli, argv, error);
    gint64 first, last;
    if (!logs || !cli_parse_op_range(from, to, &first, &last, error))
        return false;
    if (g_strv_length(logs) != 1)
        return fail(error, "give one log, as in oplog-export --format jsonl oplog.db");
    g_autoptr(LogReader) reader = log_reader_open(logs[0], error);
    const struct format *format = reader ? find_format(format_name, error) : NULL;
    if (!format)
        return false;

    log_reader_scan(reader, first, last);
    if (!format->write(&(struct export_job){reader, op_globs, output}, error) ||
        !log_reader_check(reader, error))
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
