#include "base/cli.h"
#include "base/memory.h"
#include "reports/analyzer/differences.h"
#include "reports/analyzer/folders.h"
#include "reports/compare/command_line.h"
#include "reports/compare/report_file.h"
#include "reports/compare/views.h"
#include "reports/page/comparison/comparison_page.h"
#include "reports/replay/replaying.h"

#include <sys/stat.h>

enum { LARGEST_HEAP_BLOCK = 4 << 20, HEAP_BYTES_KEPT = 64 << 20 };

static const char examples[] =
    "Verdicts and exit status:\n"
    "  identical   0  the same ops and the same bits\n"
    "  noise       0  the results agree within rounding\n"
    "  accepted    0  the runs differ only by causes that --accept names\n"
    "  drift       1  rounding noise grew past the tolerance\n"
    "  different   1  something changed a result, or how the run ended\n"
    "  incomplete  3  no difference found, but ops or values are missing\n"
    "\n"
    "Examples:\n"
    "  oplog-compare before.db after.db\n"
    "  oplog-compare --html report.html before.db after.db\n"
    "  oplog-compare --json before.db after.db | jq -r '.causes[].message'\n"
    "  oplog-compare --write-accept accepted.ini before.db after.db\n"
    "  oplog-compare --accept accepted.ini before.db after.db\n"
    "  oplog-compare --a-only '--iteration 5' --b-only '--iteration 6' run.db run.db\n"
    "  oplog-compare monday-logs/ tuesday-logs/\n"
    "  oplog-compare --reports reports before/jsonReports after/jsonReports\n";

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool check_apart(const char *option, const char *path, const char *other_option,
                        const char *other, GError **error)
{
    return !path || !other || !is_same_file(path, other) ||
           fail(error, "%s and %s both name %s; give each its own file", option, other_option,
                path);
}

static bool holds_json(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !log_set_is_at(path);
}

static bool check_folders(char *const paths[RUNS], const char *reports, GError **error)
{
    for (int run = A; run < RUNS; run++) {
        if (!g_file_test(paths[run], G_FILE_TEST_EXISTS))
            return fail_errno(error, "cannot read %s", paths[run]);
        if (log_set_is_at(paths[run]))
            return fail(error, "%s holds logs, and %s none", paths[run], paths[!run]);
        if (!holds_json(paths[run]))
            return fail(error, "give two logs or two folders; oplog-export makes a folder of %s",
                        paths[run]);
        if (is_same_file(paths[run], reports))
            return fail(error,
                        "the reports would land among the ops in %s; give --reports another folder",
                        paths[run]);
    }
    return true;
}

static bool compare(char **argv, enum verdict *verdict, GError **error)
{
    gboolean json = FALSE, replay = FALSE;
    g_autofree char *html = NULL;
    g_autofree char *junit = NULL;
    g_autofree char *reports = NULL;
    g_autofree char *accept = NULL;
    g_autofree char *write_accept = NULL;
    g_autofree char *rtol = NULL;
    g_autofree char *atol = NULL;
    g_autofree char *a_only = NULL;
    g_autofree char *b_only = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &html, "Also write a page to explore in a browser",
         "FILE"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &junit,
         "Also write the verdicts as JUnit tests, for a CI server", "FILE"},
        {"reports", 0, 0, G_OPTION_ARG_FILENAME, &reports,
         "Also write the ND4J Log Analyzer's reports (. if A and B are folders of JSON)", "DIR"},
        {"accept", 0, 0, G_OPTION_ARG_FILENAME, &accept, "Let the causes that this file names pass",
         "FILE"},
        {"write-accept", 0, 0, G_OPTION_ARG_FILENAME, &write_accept,
         "Write a file that accepts the causes found, to edit and commit", "FILE"},
        {"a-only", 0, 0, G_OPTION_ARG_FILENAME, &a_only,
         "Compare only these ops of A, as in '--iteration 5'. See oplog help ls", "FILTERS"},
        {"b-only", 0, 0, G_OPTION_ARG_FILENAME, &b_only,
         "Compare only these ops of B, which may be the same log", "FILTERS"},
        {"replay", 0, 0, G_OPTION_ARG_NONE, &replay,
         "Settle unverified ops by running each run's on the other's libnd4j", NULL},
        {"rtol", 0, 0, G_OPTION_ARG_STRING, &rtol,
         "Let rounding noise grow to this share of an array's L2 norm (1e-3)", "X"},
        {"atol", 0, 0, G_OPTION_ARG_STRING, &atol,
         "And by this much an element, as a root mean square (0)", "X"},
        {0},
    };
    const struct cli cli = {
        .name = "oplog-compare",
        .operands = "A B",
        .summary = "Say whether two recorded runs agree, and which op is to blame if not.",
        .examples = examples,
        .options = options};
    g_auto(GStrv) logs = cli_parse(&cli, argv, error);
    struct comparison_options how = {.shows_progress = progress_of_comparison};
    g_auto(Filter) a = FILTER_ALL;
    g_auto(Filter) b = FILTER_ALL;
    if (!logs || !tolerance_parse(rtol, atol, &how.tolerance, error) ||
        !parts_parse((const char *[]){a_only, b_only}, (struct filter *[]){&a, &b}, &how, error))
        return false;
    if (g_strv_length(logs) != RUNS)
        return fail(error, "give two logs, as in oplog-compare before.db after.db, or two folders");
    bool folders = holds_json(logs[A]) || holds_json(logs[B]);
    if (folders && !reports)
        reports = g_strdup(".");
    if (folders && !check_folders(logs, reports, error))
        return false;

    g_autoptr(ReportFile) page = NULL;
    g_autoptr(ReportFile) test = NULL;
    g_autoptr(ReportFile) entries = NULL;
    g_autoptr(AcceptFile) accepted = NULL;
    if ((accept && !(accepted = accept_file_read(accept, error))) ||
        (write_accept && !(entries = report_file_open("--write-accept", write_accept, error))) ||
        (html && !(page = report_file_open("--html", html, error))) ||
        (junit && !(test = report_file_open("--junit", junit, error))))
        return false;
    if (!check_apart("--html", html, "--junit", junit, error) ||
        !check_apart("--html", html, "--accept", accept, error) ||
        !check_apart("--junit", junit, "--accept", accept, error) ||
        !check_apart("--html", html, "--write-accept", write_accept, error) ||
        !check_apart("--junit", junit, "--write-accept", write_accept, error))
        return false;
    how.most_rows = reports ? G_MAXUINT - 1 : html ? PAGE_ROWS : 0;
    g_autoptr(Replaying) replaying = how.verifier = replay ? replaying_new() : NULL;
    g_autoptr(Comparison) comparison =
        (folders ? folders_compare : comparison_new)(logs, &how, error);
    if (!comparison || (replaying && !replaying_check(replaying, error)))
        return false;
    comparison_accept(comparison, g_steal_pointer(&accepted));
    if (!report_file_write(entries, write_as_accept_file, comparison, error) ||
        !report_file_write(page, comparison_page_write, comparison, error) ||
        !report_file_write(test, write_as_junit, comparison, error))
        return false;
    (json ? print_as_json : print_as_text)(comparison);
    *verdict = comparison->verdict;
    return cli_flush(error) && (!reports || differences_write(reports, comparison, error));
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    /* Reports hold the program's data, as logs do. */
    umask(S_IRWXG | S_IRWXO);
    /* Each window of ops takes the memory that the last one gave up. */
    memory_reuse(LARGEST_HEAP_BLOCK, HEAP_BYTES_KEPT);
    g_autoptr(GError) error = NULL;
    enum verdict verdict;
    return compare(argv, &verdict, &error) ? verdict_exit_status(verdict) : cli_fail(error);
}
