#include "analysis/query/between.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/common/json.h"
#include "reports/common/kept_text.h"
#include "reports/common/op_json.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/show.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { COSTLIEST = 5, BETWEEN_IN_JSON = 20 };

struct facts {
    const struct run *run;
    char *started;
    int64_t file_bytes, sites, threads, arrays, contents, span_ns;
    struct total all;
    GArray *names, *lines, *inner_lines, *between;
};

static GArray *by_time(const GArray *tallies, enum total_key key)
{
    GArray *merged = total_by(tallies, key);
    g_array_sort(merged, total_compare_time);
    return merged;
}

static struct facts gather(const struct request *request)
{
    struct log_reader *reader = request->reader;
    g_autoptr(GArray) tallies = total_ops(reader, &FILTER_ALL);
    g_autoptr(GArray) threads = total_by(tallies, TOTAL_THREAD);
    g_autoptr(Op) last = log_reader_op(reader, log_reader_last_op(reader));
    const struct run *run = log_reader_run(reader);
    g_autoptr(GDateTime) started = g_date_time_new_from_unix_utc(run->started_ns / NS_PER_S);
    struct stat file = {0};
    stat(request->log->path, &file);
    struct facts facts = {
        .run = run,
        .started = g_date_time_format_iso8601(started),
        .file_bytes = request->log->log_set ? request->log->log_set->bytes : file.st_size,
        .sites = total_count_sites(tallies),
        .threads = threads->len,
        .span_ns = last ? MAX(last->start_ns, 0) : 0,
        .all = total_sum(tallies),
        .names = by_time(tallies, TOTAL_NAME),
        .lines = by_time(tallies, TOTAL_LINE),
        .inner_lines = by_time(tallies, TOTAL_SITE),
        .between = between_ops(reader, &FILTER_ALL),
    };
    facts.arrays = scan_count_arrays(reader, &facts.contents);
    return facts;
}

static void add_settings(struct json *out, const struct run *run, int64_t process)
{
    json_begin_array(out, "environment");
    for (guint i = 0; i < run->environment->len; i++) {
        const struct setting *setting = &g_array_index(run->environment, struct setting, i);
        if (setting->process != process)
            continue;
        json_begin_object(out, NULL);
        json_add_text(out, "name", setting->name);
        json_add_text(out, "value", setting->value);
        json_end(out);
    }
    json_end(out);
}

static void add_run(struct json *out, const struct run *run)
{
    json_add_text(out, "ending", run->is_live ? "live" : run_ending_name(run->ending) ?: "cut");
    json_add_count(out, "exit_status", run->exit_status);
    add_settings(out, run, WHOLE_RUN);
    json_begin_array(out, "processes");
    for (guint i = 0; i < run->processes->len; i++) {
        const struct process *process = run->processes->pdata[i];
        json_begin_object(out, NULL);
        op_json_add_process(out, process);
        json_add_text(out, "command", process->command);
        json_add_text(out, "release", process->release);
        json_add_text(out, "jdk", process->jdk);
        add_settings(out, run, process->id);
        json_end(out);
    }
    json_end(out);
    json_begin_array(out, "values_kept");
    for (guint i = 0; i < run->kept->len; i++) {
        const struct kept_ops *kept = &g_array_index(run->kept, struct kept_ops, i);
        json_begin_object(out, NULL);
        json_add_text(out, "reason", kept_reason_name(kept->reason));
        json_add_integer(out, "first_id", kept->first_op);
        json_add_integer(out, "last_id", kept->last_op);
        json_end(out);
    }
    json_end(out);
    json_begin_array(out, "losses");
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        json_begin_object(out, NULL);
        json_add_text(out, "kind", loss->kind);
        json_add_text(out, "message", loss->message);
        json_add_integer(out, "count", loss->count);
        json_add_count(out, "first_id", loss->op);
        json_end(out);
    }
    json_end(out);
}

static void add_between(struct json *out, struct log_reader *reader, const GArray *rows)
{
    json_begin_array(out, "between");
    for (guint i = 0; i < MIN(rows->len, BETWEEN_IN_JSON); i++) {
        const struct between *row = &g_array_index(rows, struct between, i);
        json_begin_object(out, NULL);
        op_json_add_frame(reader, out, "after", stack_headline(row->after.stack));
        op_json_add_frame(reader, out, "before", stack_headline(row->before.stack));
        json_add_integer(out, "count", row->count);
        json_add_integer(out, "duration_ns", row->duration_ns);
        json_add_text(out, "after_op", row->after.name);
        json_add_text(out, "before_op", row->before.name);
        json_add_integer(out, "first_id", row->before.id);
        json_end(out);
    }
    json_end(out);
}

static void print_as_json(const struct request *request, const struct facts *facts)
{
    g_autoptr(Json) out = json_new_object();
    json_add_text(out, "log", request->log->path);
    json_add_integer(out, "bytes", facts->file_bytes);
    json_add_text(out, "started", facts->started);
    add_run(out, facts->run);
    json_add_integer(out, "ops", facts->all.ops);
    json_add_integer(out, "not_ok", facts->all.troubled);
    json_add_integer(out, "duration_ns", facts->all.total_ns);
    json_add_integer(out, "names", facts->names->len);
    json_add_integer(out, "sites", facts->sites);
    json_add_integer(out, "threads", facts->threads);
    json_add_integer(out, "arrays", facts->arrays);
    json_add_integer(out, "summaries", facts->contents);
    struct log_reader *reader = request->reader;
    show_add_tallies(out, "costliest_ops", reader, facts->names, TOTAL_NAME, COSTLIEST);
    show_add_tallies(out, "costliest_lines", reader, facts->lines, TOTAL_LINE, COSTLIEST);
    show_add_tallies(out, "costliest_sites", reader, facts->inner_lines, TOTAL_SITE, COSTLIEST);
    add_between(out, reader, facts->between);
    json_print(out);
}

static void add_row(struct table *table, const char *label, enum style style, const char *text)
{
    table_add(table, STYLE_KIND, "%s", label);
    table_add(table, style, "%s", text);
}

static void add_setting_rows(struct table *table, const struct run *run, int64_t process)
{
    for (guint i = 0; i < run->environment->len; i++) {
        const struct setting *setting = &g_array_index(run->environment, struct setting, i);
        if (setting->process == process)
            add_row(table, setting->name, STYLE_PLAIN, setting->value);
    }
}

static void print_run(const struct request *request, const struct facts *facts)
{
    const struct run *run = facts->run;
    g_autofree char *size = units_format_size(facts->file_bytes);
    terminal_print(STYLE_HEADING, "%s", request->log->path);
    terminal_line(" (%s)", size);
    g_autoptr(Table) table = TABLE(2, "", "");
    add_row(table, "started", STYLE_PLAIN, facts->started);
    bool is_sound = run->is_live || run->ending == ENDING_STOPPED;
    add_row(table, "ending",
            !run_cut_short(run) ? STYLE_GOOD
            : is_sound          ? STYLE_PLAIN
                                : STYLE_PROBLEM,
            run_cut_short(run) ?: "every process ended");
    g_autofree char *status = g_strdup_printf("%d", run->exit_status);
    if (run->exit_status != NO_EXIT_STATUS)
        add_row(table, "exit status", run->exit_status ? STYLE_PROBLEM : STYLE_GOOD, status);
    add_setting_rows(table, run, WHOLE_RUN);
}

static void print_process(const struct run *run, const struct process *process)
{
    g_autofree char *heading =
        g_strdup_printf("Process %" PRId64 " on %s", process->pid, process->host);
    terminal_heading(heading);
    g_autoptr(Table) table = TABLE(2, "", "");
    if (process->application)
        add_row(table, "application", STYLE_PLAIN, process->application);
    if (process->executor)
        add_row(table, "executor", STYLE_NAME, process->executor);
    add_row(table, "command", STYLE_PLAIN, process->command);
    add_row(table, "ND4J", STYLE_PLAIN, process->release);
    add_row(table, "JDK", STYLE_PLAIN, process->jdk ?: "unknown");
    add_setting_rows(table, run, process->id);
}

static void print_totals(const struct facts *facts)
{
    g_autofree char *ops = text_count(facts->all.ops, "op");
    g_autofree char *names = text_count(facts->names->len, "name");
    g_autofree char *sites = text_count(facts->sites, "site");
    g_autofree char *threads = text_count(facts->threads, "thread");
    g_autofree char *arrays = text_count(facts->arrays, "array");
    g_autofree char *contents = text_count(facts->contents, "stored content");
    g_autofree char *time = units_format_time(facts->all.total_ns);
    g_autofree char *span = units_format_time(facts->span_ns);
    terminal_heading("Totals");
    terminal_line("  %s of %s, at %s, on %s", ops, names, sites, threads);
    terminal_line("  %s, which share %s", arrays, contents);
    g_autofree char *kept = kept_text(facts->run);
    if (kept)
        terminal_line("  %s", kept);
    if (facts->all.ops)
        terminal_line("  %s in ops; the last began %s into the recording", time, span);
    g_autofree char *troubled = text_count(facts->all.troubled, "op");
    if (facts->all.troubled) {
        terminal_print(STYLE_PROBLEM, "  %s failed, crashed or did not finish", troubled);
        terminal_newline();
    }
    const GArray *losses = facts->run->losses;
    for (guint i = 0; i < losses->len; i++) {
        g_autofree char *text = loss_text(&g_array_index(losses, struct loss, i));
        terminal_print(STYLE_PROBLEM, "  lost: %s", text);
        terminal_newline();
    }
    if (!losses->len && (facts->run->is_live || facts->run->ending == ENDING_FINISHED ||
                         facts->run->ending == ENDING_STOPPED)) {
        terminal_print(STYLE_GOOD, "  nothing lost");
        terminal_newline();
    }
}

static void print_between(const GArray *rows)
{
    int64_t total_ns = 0;
    for (guint i = 0; i < rows->len; i++)
        total_ns += MIN(g_array_index(rows, struct between, i).duration_ns, INT64_MAX - total_ns);
    g_autofree char *total = units_format_time(total_ns);
    g_autofree char *heading = g_strconcat("Time between ops (", total, ")", NULL);
    if (rows->len)
        terminal_heading(heading);
    g_autoptr(Table) table = TABLE(2, ">time", ">count", "after", "before", "");
    for (guint i = 0; i < MIN(rows->len, COSTLIEST); i++) {
        const struct between *row = &g_array_index(rows, struct between, i);
        table_add_time(table, row->duration_ns);
        table_add_count(table, row->count);
        for (const struct op_header *op = &row->after; op;
             op = op == &row->after ? &row->before : NULL) {
            g_autofree char *lines = show_lines(op->stack);
            table_add(table, STYLE_PLAIN, "%s at %s", op->name, lines);
        }
        table_add(table, STYLE_KIND, "%s",
                  between_is_of_iterations(row) ? "between iterations" : "");
    }
}

static void print_as_text(const struct request *request, const struct facts *facts)
{
    print_run(request, facts);
    for (guint i = 0; i < facts->run->processes->len; i++)
        print_process(facts->run, facts->run->processes->pdata[i]);
    print_totals(facts);
    if (!facts->all.ops)
        return;
    terminal_heading("Costliest ops");
    show_tallies(request->reader, facts->names, TOTAL_NAME, 2, COSTLIEST);
    terminal_heading("Costliest lines");
    show_tallies(request->reader, facts->lines, TOTAL_LINE, 2, COSTLIEST);
    if (facts->inner_lines->len != facts->lines->len) {
        terminal_heading("Costliest sites");
        show_tallies(request->reader, facts->inner_lines, TOTAL_SITE, 2, COSTLIEST);
    }
    print_between(facts->between);
}

static bool info(struct request *request, GError **error)
{
    struct facts facts = gather(request);
    bool read = log_reader_check(request->reader, error);
    if (read)
        (request->json ? print_as_json : print_as_text)(request, &facts);
    g_free(facts.started);
    g_array_unref(facts.names);
    g_array_unref(facts.lines);
    g_array_unref(facts.inner_lines);
    g_array_unref(facts.between);
    return read;
}

const struct command command_info = {
    .name = "info",
    .summary = "Sum up the run: its environment, totals, costliest ops and lines, and losses",
    .examples = "info\n",
    .reads_log = true,
    .run = info,
};
