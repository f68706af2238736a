#include "user/closing.h"

#include "base/cli.h"
#include "base/text.h"
#include "base/units.h"
#include "store/reader.h"
#include "user/launch/caller.h"

#include <inttypes.h>
#include <sys/stat.h>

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
    for (guint i = 0; i < run->losses->len; i++) {
        g_autofree char *text = loss_text(&g_array_index(run->losses, struct loss, i));
        cli_say("lost: %s", text);
    }
    g_autofree char *log = text_for_shell(options->log);
    if (totals->still_read)
        cli_say("the log is open elsewhere, so part of it stays in %s-wal; before you copy it, "
                "close it and run: sqlite3 %s 'PRAGMA journal_mode = DELETE'",
                options->log, log);
    if (totals->over_budget)
        cli_say("later arrays have only summaries; raise --budget, or pick ops with --op, --from "
                "and --to");
}

static void print_troubled_ops(struct log_reader *reader, enum op_status status)
{
    int64_t first, count = log_reader_count(reader, status, &first);
    log_reader_scan(reader, first, first);
    g_autoptr(Op) op = log_reader_next(reader);
    if (!op)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s: op %" PRId64 ", %s", op_status_name(status), op->id, op->name);
    const struct frame *frame = stack_headline(op->stack);
    g_autofree char *place = frame ? frame_text(frame) : NULL;
    if (place)
        g_string_append_printf(text, ", at %s", place);
    if (op->error)
        g_string_append_printf(text, ": %s", op->error);
    if (count > 1)
        g_string_append_printf(text, " (and %" PRId64 " more)", count - 1);
    cli_say("%s", text->str);
}

static bool print(const struct options *options, const struct log_totals *totals, GError **error)
{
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
    for (enum op_status status = OP_FAILED; status < OP_STATUSES; status++)
        print_troubled_ops(reader, status);
    g_autofree char *log = text_for_shell(options->log);
    if (totals->ops)
        cli_say("next: oplog-compare OTHER.db %s, or oplog-export --format jsonl %s", log, log);
    return log_reader_check(reader, error);
}

bool closing_print(const struct options *options, const struct log_totals *totals, GError **error)
{
    caller_borrow_files();
    bool printed = print(options, totals, error);
    caller_return_files();
    return printed;
}
