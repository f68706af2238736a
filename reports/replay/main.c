#include "base/cli.h"
#include "base/units.h"
#include "replay/worker/serve.h"
#include "reports/common/filter_options.h"
#include "reports/common/terminal.h"
#include "reports/replay/views.h"
#include "store/read/open.h"

enum { EXIT_FOUND = 1, EXIT_NOTHING_REPLAYED = 3 };
enum { LEAST_MEMORY_LIMIT = 64 << 20 };

static const char examples[] =
    "Checks, with no --on:\n"
    "  repeat     the op as it was recorded\n"
    "  layout     with contiguous arrays\n"
    "  precision  in float64\n"
    "  threads    on another number of threads\n"
    "  unwritten  with something else than zeros in its output\n"
    "\n"
    "Exit status: 0 with no finding, 1 with any, 3 if nothing could be replayed.\n"
    "\n"
    "Examples:\n"
    "  oplog-replay run.db\n"
    "  oplog-replay --all --layer middle run.db\n"
    "  oplog-replay --on beta7 --on M1.1 --on M2.1 run.db\n"
    "  oplog-replay --on target/dependency --op conv2d run.db\n";

static void show_progress(double share)
{
    terminal_progress("replaying", share);
}

static bool parse_checks(char *const *names, unsigned *checks, GError **error)
{
    *checks = names ? 0 : ~0U;
    for (; names && *names; names++) {
        enum check check = 0;
        while (check < CHECK_RELEASE && !g_str_equal(*names, check_names[check]))
            check++;
        if (check == CHECK_RELEASE)
            return fail(error,
                        "--check takes repeat, layout, precision, threads or unwritten, not '%s'",
                        *names);
        *checks |= 1U << check;
    }
    return true;
}

static bool report(const struct survey *survey, struct log_reader *reader, bool json,
                   GError **error)
{
    (json ? replay_print_as_json : replay_print_as_text)(survey, reader);
    if (survey->missing)
        cli_say("cannot replay ops of %s: %s", log_reader_path(reader), survey->missing->message);
    return log_reader_check(reader, error) && cli_flush(error);
}

static bool replay(char **argv, int *status, GError **error)
{
    gboolean json = FALSE, all = FALSE;
    g_auto(GStrv) libraries = NULL;
    g_auto(GStrv) checks = NULL;
    g_autofree char *timeout = NULL;
    g_autofree char *memory = NULL;
    const GOptionEntry options[] = {
        {"on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &libraries,
         "Run the ops on this release, folder of jars, jar or libnd4jcpu.so", "PATH"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all,
         "Take every op, and not a few of each op, shape and stack", NULL},
        {"check", 0, 0, G_OPTION_ARG_STRING_ARRAY, &checks, "Make only this of the checks below",
         "CHECK"},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout,
         "Give up on an op after this long (5s, or 50 times what it took)", "TIME"},
        {"memory-limit", 0, 0, G_OPTION_ARG_STRING, &memory,
         "Let libnd4j allocate this much (half of the machine's)", "SIZE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
        {0},
    };
    g_autoptr(GPtrArray) filters = g_ptr_array_new();
    options_append(filters, filter_options);
    g_autoptr(OptionParser) parser = option_parser_new(filters);
    const struct cli cli = {
        .name = "oplog-replay",
        .operands = "LOG",
        .summary = "Run a log's ops again, to find a wrong one or to try another release.",
        .examples = examples,
        .options = options,
        .more_options = option_parser_entries(parser)};
    g_auto(GStrv) logs = cli_parse(&cli, argv, error);
    g_autoptr(GHashTable) given = options_given_new();
    g_auto(Filter) filter = FILTER_ALL;
    struct survey_options how = {&filter, libraries, .takes_all = all,
                                 .shows_progress = show_progress};
    if (!logs || !option_parser_finish(parser, given, error) ||
        !filter_from_options(given, &filter, error) || !parse_checks(checks, &how.checks, error) ||
        (timeout && !units_parse_time(timeout, &how.limits.timeout_ns, error)) ||
        (memory && !units_parse_size(memory, &how.limits.memory_bytes, error)))
        return false;
    if (g_strv_length(logs) != 1)
        return fail(error, "give one log, as in oplog-replay oplog.db");
    if (memory && how.limits.memory_bytes < LEAST_MEMORY_LIMIT)
        return fail(error, "--memory-limit must be at least 64M, or libnd4j cannot be loaded");
    if (checks && libraries)
        return fail(error, "--on runs each op as it was recorded, so it takes no --check");
    g_autoptr(LogReader) reader = log_reader_open(logs[0], error);
    g_autoptr(Survey) survey = reader ? survey_new(reader, &how, error) : NULL;
    if (!survey)
        return false;
    /* Without values, only ops that read no array can run, and they vouch for nothing. */
    bool has_checked = survey->replayed && run_may_have_values(log_reader_run(reader));
    *status = survey->findings->len ? EXIT_FOUND
              : has_checked         ? EXIT_SUCCESS
                                    : EXIT_NOTHING_REPLAYED;
    return report(survey, reader, json, error);
}

int main(int argc, char **argv)
{
    if (argc > 1 && g_str_equal(argv[1], WORKER_OPTION))
        return worker_serve(argv + 2);
    g_autoptr(GError) error = NULL;
    int status;
    return replay(argv, &status, &error) ? status : cli_fail(error);
}
