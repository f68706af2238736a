#include "user/closing_summary.h"

#include "analysis/checks/warnings.h"
#include "base/cli.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/common/incident_text.h"
#include "reports/common/kept_text.h"
#include "reports/common/warning_text.h"
#include "store/read/open.h"
#include "user/launch/sudo_user.h"

#include <sys/stat.h>

enum { SAID_OF_A_KIND = 3, CHECK_NS = NS_PER_S };

static void print_totals(const struct options *options, const struct log_totals *totals,
                         const struct run *run)
{
    struct stat file = {0};
    stat(options->log, &file);
    g_autofree char *ops = text_count(totals->ops, "op");
    g_autofree char *values = units_format_size(totals->value_bytes);
    g_autofree char *size = units_format_size(file.st_size);
    cli_say("%s and %s of values in %s (%s); %s", ops, values, options->log, size,
            run->losses->len ? "some data is lost" : "nothing lost");
    g_autofree char *log = text_for_shell(options->log);
    if (totals->still_read)
        cli_say("the log is open elsewhere, so part of it stays in %s-wal; before you copy it, "
                "close it and run: sqlite3 %s 'PRAGMA journal_mode = DELETE'",
                options->log, log);
    if (totals->out_of_room)
        cli_say("the log is whole, but there is no room to make it one file; keep any %s-wal and "
                "-spool with it",
                options->log);
    g_autofree char *kept = kept_text(run);
    if (totals->over_budget)
        cli_say("%s; other arrays have only summaries, so for those raise --budget, or pick ops "
                "with --op, --from and --to",
                kept);
    if (options->every && totals->ops && !totals->contents)
        cli_say("no op ran in an iteration that --every picks, so no array has even a summary");
}

/* A crash comes with all that is known of it, and so does a hang that was not reported at once. */
static void print_warning(struct log_reader *reader, const struct warning *warning)
{
    g_autofree char *text = warning_text(reader, warning);
    cli_say("%s: %s", warning_kind_name(warning->kind), text);
    const GPtrArray *snapshots = log_reader_snapshots(reader, warning->op);
    if (!snapshots ||
        (warning->kind != WARNING_CRASH &&
         (warning->kind != WARNING_HANG || ((struct snapshot *)snapshots->pdata[0])->state)))
        return;
    g_autoptr(Op) op = log_reader_op(reader, warning->op);
    g_auto(GStrv) lines = op ? incident_details(reader, op) : incident_stacks(snapshots, false);
    for (char **line = lines; *line; line++)
        cli_say("%s", *line);
}

static void print_warnings(struct log_reader *reader, const struct warnings *warnings,
                           const char *log)
{
    int64_t counts[WARNING_KINDS] = {0}, unsaid = 0;
    for (guint i = 0; i < warnings->found->len; i++) {
        const struct warning *warning = &g_array_index(warnings->found, struct warning, i);
        if (++counts[warning->kind] <= SAID_OF_A_KIND || warning->kind == WARNING_LOST)
            print_warning(reader, warning);
        else
            unsaid++;
    }
    g_autofree char *more = text_count(unsaid, "more warning");
    if (unsaid)
        cli_say("and %s; list them with: oplog %s warning check", more, log);
    if (warnings->ran_out)
        cli_say("the log is too long to check its arrays now; run: oplog %s warning check", log);
}

struct unfinished {
    struct log_reader *reader;
    int64_t count;
};

static bool say_unfinished(const struct op_header *op, void *data)
{
    struct unfinished *unfinished = data;
    if (op->status != OP_UNFINISHED || log_reader_snapshots(unfinished->reader, op->id) ||
        ++unfinished->count > SAID_OF_A_KIND)
        return true;
    g_autofree char *text = op_header_text(op);
    cli_say("unfinished: %s", text);
    return true;
}

static bool print(const struct options *options, const struct log_totals *totals, GError **error)
{
    if (totals->put_back)
        cli_say("%s was deleted or moved during the recording, and has been put back whole",
                options->log);
    g_autoptr(LogReader) reader = log_reader_open(options->log, error);
    if (!reader)
        return false;
    const struct run *run = log_reader_run(reader);
    if (run->processes->len == 0 && run->losses->len == 0) {
        const char *who = options->command ? "the command" : "the process";
        if (run->ending == ENDING_STOPPED)
            cli_say("%s had not loaded libnd4j by the end, so %s holds no ops", who, options->log);
        else
            cli_say("%s never loaded libnd4j, so %s holds no ops%s", who, options->log,
                    run->exit_status > 0 ? "" : "; does it use ND4J's native backend?");
        return true;
    }
    print_totals(options, totals, run);
    g_autofree char *log = text_for_shell(options->log);
    g_auto(Warnings) warnings = warnings_find(reader, CHECK_NS);
    print_warnings(reader, &warnings, log);
    struct unfinished unfinished = {.reader = reader};
    if (warnings.unfinished)
        scan_troubled_ops(reader, say_unfinished, &unfinished);
    cli_say_count(MAX(unfinished.count - SAID_OF_A_KIND, 0), "more op", "did not finish");
    if (totals->ops && !options->shell)
        cli_say("next: oplog %s, or oplog-compare OTHER.db %s", log, log);
    return log_reader_check(reader, error);
}

bool closing_summary_print(const struct options *options, const struct log_totals *totals,
                           GError **error)
{
    bool printed = sudo_user_borrow_files(error) && print(options, totals, error);
    sudo_user_return_files();
    return printed;
}
