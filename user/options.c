#include "user/options.h"

#include "base/cli.h"
#include "base/units.h"
#include "indexer/site.h"

#include <string.h>

static const char summary[] =
    "Record the ND4J ops of a command and of every JVM that it starts, or of a running process.";

static const char examples[] =
    "Examples:\n"
    "  oplog-bpf -- java -jar app.jar                 record into oplog.db, using sudo by itself\n"
    "  oplog-bpf -o b.db --values summary -- mvn test keep summaries only\n"
    "  oplog-bpf --every 20 -- java Train             copy one iteration in twenty\n"
    "  oplog-bpf --source src -- java -jar app.jar    keep the sources in the log\n"
    "  sudo oplog-bpf -p 4711 --duration 30s          attach for half a minute\n"
    "  oplog-bpf --memory -- java Server              find leaks and stale arrays\n"
    "  oplog-bpf --hang-after 10s -- java Train       say where an op is stuck\n"
    "  oplog-bpf --trace-calls '*im2col*' -- java App see inside the ops\n";

const char *values_name(enum values values)
{
    static const char *const names[VALUES_LEVELS] = {"full", "summary", "none"};
    return names[values];
}

static bool parse_values(const char *text, enum values *values, GError **error)
{
    for (*values = 0; *values < VALUES_LEVELS; ++*values)
        if (strcmp(text, values_name(*values)) == 0)
            return true;
    return fail(error, "--values takes full, summary or none, not '%s'", text);
}

const char *keep_name(enum keep keep)
{
    static const char *const names[KEEPS] = {"both", "first", "last"};
    return names[keep];
}

static bool parse_keep(const char *text, enum keep *keep, GError **error)
{
    for (*keep = 0; *keep < KEEPS; ++*keep)
        if (strcmp(text, keep_name(*keep)) == 0)
            return true;
    return fail(error, "--keep takes both, first or last, not '%s'", text);
}

static bool parse_every(struct options *options, const char *text, GError **error)
{
    if (text && (options->no_scopes || options->perf_map))
        return fail(error, "--every needs each op's iteration, which %s leaves out",
                    options->no_scopes ? "--no-scopes" : "--perf-map");
    return !text || g_ascii_string_to_signed(text, 10, 1, INT32_MAX, &options->every, NULL) ||
           fail(error, "--every takes a whole number from 1, not '%s'", text);
}

static bool parse_span(const char *option, const char *text, int64_t *ns, GError **error)
{
    return !text || (units_parse_time(text, ns, error) &&
                     (*ns || fail(error, "%s must be longer than 0", option)));
}

static bool parse_tracing(struct options *options, const char *most_calls, GError **error)
{
    char **glob = options->call_globs;
    while (glob && *glob && **glob == '!')
        glob++;
    if (glob && !*glob)
        return fail(error,
                    "--trace-calls '!GLOB' only leaves functions out; add one that picks some");
    if (!glob && (options->dry_run || most_calls))
        return fail(error, "%s goes with --trace-calls GLOB",
                    most_calls ? "--max-calls" : "--dry-run");
    return g_ascii_string_to_signed(most_calls ?: "1000000", 10, 1, INT64_MAX, &options->most_calls,
                                    NULL) ||
           fail(error, "--max-calls takes a whole number from 1, not '%s'", most_calls);
}

static bool check_target(const struct options *options, const char *pid, GError **error)
{
    if (pid && options->command)
        return fail(error, "give a command or -p PID, not both");
    if (options->check && options->dry_run)
        return fail(error, "give --check or --dry-run, not both");
    if (options->check && options->command)
        return fail(error, "--check runs no command; give it -p PID or nothing");
    return pid || options->command || options->control || options->check ||
           fail(error, "nothing to record; try oplog-bpf -- java -jar app.jar, or --help");
}

bool options_parse(struct options *options, char **argv, GError **error)
{
    *options = (struct options){.argv = g_strdupv(argv), .last_op = INT64_MAX};
    g_autofree char *pid = NULL;
    g_autofree char *values = NULL;
    g_autofree char *budget = NULL;
    g_autofree char *keep = NULL;
    g_autofree char *every = NULL;
    g_autofree char *duration = NULL;
    g_autofree char *hang_after = NULL;
    g_autofree char *most_calls = NULL;
    g_autofree char *from = NULL;
    g_autofree char *to = NULL;
    g_auto(GStrv) skip = NULL;
    gboolean clear_skips = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->log,
         "The log (oplog.db); an existing one is kept as FILE.old", "FILE"},
        {"pid", 'p', 0, G_OPTION_ARG_STRING, &pid, "Attach to a running process", "PID"},
        {"values", 0, 0, G_OPTION_ARG_STRING, &values, "What to keep of each array (full)",
         "full|summary|none"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &budget,
         "Keep this many bytes of values, and summaries of the rest (2G)", "SIZE"},
        {"keep", 0, 0, G_OPTION_ARG_STRING, &keep,
         "Spend that on the run's start, on its end and first troubles, or on both (both)",
         "both|first|last"},
        {"every", 0, 0, G_OPTION_ARG_STRING, &every, "Copy elements only in every Nth iteration",
         "N"},
        {"op", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->op_globs,
         "Keep values and calls only for ops of this name; can be repeated", "GLOB"},
        {"from", 0, 0, G_OPTION_ARG_STRING, &from, "Keep them only from this op id on", "N"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &to, "Keep them only up to this op id", "N"},
        {"memory", 0, 0, G_OPTION_ARG_NONE, &options->memory,
         "Also follow off-heap allocations, and the lives of arrays", NULL},
        {"duration", 0, 0, G_OPTION_ARG_STRING, &duration, "Stop after this long", "TIME"},
        {"hang-after", 0, 0, G_OPTION_ARG_STRING, &hang_after,
         "Report an op that has run this long, with its stacks. SIGUSR1 reports all at once",
         "TIME"},
        {"trace-calls", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->call_globs,
         "Record the calls of libnd4j's functions of this name; can be repeated, and '!GLOB' "
         "leaves some out",
         "GLOB"},
        {"max-calls", 0, 0, G_OPTION_ARG_STRING, &most_calls,
         "Keep at most this many calls (1000000)", "N"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options->dry_run,
         "List the functions that --trace-calls picks; a command runs until it has loaded libnd4j",
         NULL},
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->sources,
         "Index this folder, -sources.jar or source file; can be repeated", "PATH"},
        {"skip", 0, 0, G_OPTION_ARG_STRING_ARRAY, &skip,
         "One more class prefix that is never an op's site", "PREFIX"},
        {"clear-skips", 0, 0, G_OPTION_ARG_NONE, &clear_skips,
         "Skip only the prefixes given with --skip, and not the defaults", NULL},
        {"package", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->packages,
         "A class prefix of your own code, for each op's line; can be repeated", "PREFIX"},
        {"keep-command", 0, 0, G_OPTION_ARG_NONE, &options->keep_command,
         "Store command lines as they are, with any secrets in them", NULL},
        {"no-scopes", 0, 0, G_OPTION_ARG_NONE, &options->no_scopes,
         "Record no layers, phases, iterations or tests, and read no Java object", NULL},
        {"perf-map", 0, 0, G_OPTION_ARG_NONE, &options->perf_map,
         "Name Java frames from the perf map, not from HotSpot's tables", NULL},
        {"check", 0, 0, G_OPTION_ARG_NONE, &options->check,
         "Test this machine and, with -p, that process; record nothing", NULL},
        {"classic-uprobes", 0, 0, G_OPTION_ARG_NONE, &options->classic_uprobes,
         "Attach probes one by one, as on kernels before 6.10", NULL},
        {"shell", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &options->shell, NULL, NULL},
        {"control", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &options->control, NULL, NULL},
        {0},
    };
    const struct cli cli = {"oplog-bpf", "(-- COMMAND... | -p PID)",  summary, examples,
                            entries,     .operands_end_options = true};
    options->command = cli_parse(&cli, argv, error);
    if (!options->command)
        return false;
    if (!options->command[0])
        g_clear_pointer(&options->command, g_strfreev);
    if (!options->log)
        options->log = g_strdup("oplog.db");
    if (!site_check_prefixes("--skip", skip, error) ||
        !site_check_prefixes("--package", options->packages, error))
        return false;
    options->skipped_prefixes = clear_skips ? g_strdupv(skip ?: (char *[]){NULL})
                                            : site_prefixes((const char *const *)skip);

    gint64 number = 0;
    if (pid && !g_ascii_string_to_signed(pid, 10, 1, INT32_MAX, &number, NULL))
        return fail(error, "-p takes one process id, not '%s'; jps lists the running JVMs", pid);
    options->pid = (pid_t)number;
    return parse_span("--duration", duration, &options->duration_ns, error) &&
           parse_span("--hang-after", hang_after, &options->hang_after_ns, error) &&
           parse_values(values ?: "full", &options->values, error) &&
           units_parse_size(budget ?: "2G", &options->budget, error) &&
           parse_keep(keep ?: "both", &options->keep, error) &&
           parse_every(options, every, error) &&
           cli_parse_op_range(from, to, &options->first_op, &options->last_op, error) &&
           parse_tracing(options, most_calls, error) && check_target(options, pid, error);
}

void options_clear(struct options *options)
{
    g_strfreev(options->argv);
    g_strfreev(options->command);
    g_strfreev(options->op_globs);
    g_strfreev(options->call_globs);
    g_strfreev(options->sources);
    g_strfreev(options->skipped_prefixes);
    g_strfreev(options->packages);
    g_free(options->log);
    g_free(options->shell);
    g_free(options->control);
}
