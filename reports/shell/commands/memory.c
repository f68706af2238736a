#include "base/cli.h"
#include "base/units.h"
#include "reports/common/memory_text.h"
#include "reports/common/op_json.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/show.h"

enum { USUAL_ROWS = 10 };

static const char *const moment_names[MEMORY_MOMENTS] = {"peak", "end"};

static bool is_empty(const struct holding *holding)
{
    return !holding->bytes[AT_PEAK] && !holding->bytes[AT_END];
}

static void add_holding(struct json *out, const struct holding *holding)
{
    json_add_integer(out, "allocations", holding->count);
    json_add_integer(out, "peak_bytes", holding->bytes[AT_PEAK]);
    json_add_integer(out, "end_bytes", holding->bytes[AT_END]);
    json_add_integer(out, "survived_bytes", holding->survived_bytes);
    json_end(out);
}

static void add_moments(struct json *out, const struct memory_usage *usage)
{
    for (enum moment_of_memory moment = 0; moment < MEMORY_MOMENTS; moment++) {
        int64_t live = memory_total(usage->bytes[moment]), resident = usage->resident[moment];
        json_begin_object(out, moment_names[moment]);
        json_add_integer(out, "at_ns", usage->at_ns[moment]);
        json_add_integer(out, "live_bytes", live);
        json_add_count(out, "resident_bytes", resident ?: -1);
        json_add_count(out, "unexplained_bytes", resident ? MAX(resident - live, 0) : -1);
        json_begin_object(out, "kinds");
        for (enum allocation_kind kind = 0; kind < ALLOCATION_KINDS; kind++)
            json_add_integer(out, allocation_kind_names[kind], usage->bytes[moment][kind]);
        json_end(out);
        json_end(out);
    }
}

static void add_usage(struct json *out, struct log_reader *reader, const struct memory_usage *usage,
                      int64_t most)
{
    json_begin_object(out, NULL);
    op_json_add_process(out, usage->process);
    add_moments(out, usage);
    json_add_count(out, "collected_ns", usage->collected_ns);
    json_add_count(out, "limit_ns", usage->limit_ns);
    json_begin_array(out, "lines");
    for (guint i = 0; i < MIN(usage->lines->len, most); i++) {
        const struct holding *line = &g_array_index(usage->lines, struct holding, i);
        json_begin_object(out, NULL);
        op_json_add_frame(reader, out, "line", stack_headline(line->first.stack));
        json_add_text(out, "kind", allocation_kind_names[line->first.kind]);
        json_add_text(out, "layer", line->first.scope ? line->first.scope->layer : NULL);
        json_add_text(out, "state", memory_fate_name(holding_fate(usage, line)));
        add_holding(out, line);
    }
    json_end(out);
    json_begin_array(out, "threads");
    for (guint i = 0; i < MIN(usage->threads->len, most); i++) {
        const struct holding *thread = &g_array_index(usage->threads, struct holding, i);
        json_begin_object(out, NULL);
        json_add_text(out, "thread", thread->first.thread->name);
        json_add_integer(out, "tid", thread->first.thread->tid);
        add_holding(out, thread);
    }
    json_end(out);
    json_end(out);
}

static void add_sizes(struct table *table, int64_t peak, int64_t end)
{
    table_take(table, STYLE_PLAIN, units_format_size(peak));
    table_take(table, STYLE_PLAIN, units_format_size(end));
}

static void print_kinds(const struct memory_usage *usage)
{
    static const char *const nouns[ALLOCATION_KINDS] = {"arrays", "workspaces", "JavaCPP's",
                                                        "libnd4j's caches"};
    g_autoptr(Table) table = TABLE(2, ">at the peak", ">at the end", "");
    for (enum allocation_kind kind = 0; kind < ALLOCATION_KINDS; kind++) {
        add_sizes(table, usage->bytes[AT_PEAK][kind], usage->bytes[AT_END][kind]);
        table_add(table, STYLE_KIND, "%s", nouns[kind]);
    }
    int64_t peak = memory_total(usage->bytes[AT_PEAK]), end = memory_total(usage->bytes[AT_END]);
    add_sizes(table, peak, end);
    table_add(table, STYLE_HEADING, "live in all");
    if (!usage->resident[AT_END])
        return;
    add_sizes(table, usage->resident[AT_PEAK], usage->resident[AT_END]);
    table_add(table, STYLE_KIND, "resident");
    add_sizes(table, MAX(usage->resident[AT_PEAK] - peak, 0),
              MAX(usage->resident[AT_END] - end, 0));
    table_add(table, STYLE_KIND, "unexplained, which includes Java's heap and all code");
}

static void print_lines(const struct memory_usage *usage, int64_t most)
{
    static const char *const fates[] = {[FATE_FREED] = "freed",
                                        [FATE_WAITING] = "may only wait for a collection",
                                        [FATE_HELD] = "held, but not growing",
                                        [FATE_LEAKED] = "leak"};
    terminal_heading("By line");
    g_autoptr(Table) table = TABLE(2, ">at the peak", ">at the end", ">count", "kind", "line", "");
    for (guint i = 0; i < MIN(usage->lines->len, most); i++) {
        const struct holding *line = &g_array_index(usage->lines, struct holding, i);
        if (is_empty(line))
            return;
        add_sizes(table, line->bytes[AT_PEAK], line->bytes[AT_END]);
        table_add_count(table, line->count);
        table_add(table, STYLE_KIND, "%s", allocation_kind_names[line->first.kind]);
        table_take(table, STYLE_NAME, frame_location(stack_headline(line->first.stack)));
        enum fate fate = holding_fate(usage, line);
        table_add(table, fate == FATE_LEAKED ? STYLE_PROBLEM : STYLE_PLAIN, "%s", fates[fate]);
    }
}

static void print_threads(const struct memory_usage *usage, int64_t most)
{
    terminal_heading("By thread");
    g_autoptr(Table) table = TABLE(2, ">at the peak", ">at the end", ">count", "thread", "");
    for (guint i = 0; i < MIN(usage->threads->len, most); i++) {
        const struct holding *thread = &g_array_index(usage->threads, struct holding, i);
        if (is_empty(thread))
            return;
        add_sizes(table, thread->bytes[AT_PEAK], thread->bytes[AT_END]);
        table_add_count(table, thread->count);
        table_add(table, STYLE_NAME, "%s", thread->first.thread->name);
        table_take(table, STYLE_PLAIN, show_tid(thread->first.thread));
    }
}

static void print_usage(const struct memory_usage *usage, int64_t most)
{
    g_autofree char *process = process_text(usage->process);
    g_autofree char *peak = units_format_time(usage->at_ns[AT_PEAK]);
    g_autofree char *end = units_format_time(usage->at_ns[AT_END]);
    g_autofree char *limit = units_format_time(usage->limit_ns);
    terminal_print(STYLE_HEADING, "Off-heap memory of %s", process);
    terminal_line(": the peak is at %s, and the end at %s", peak, end);
    print_kinds(usage);
    if (usage->limit_ns != NO_TIME)
        terminal_line("  JavaCPP ran into its limit at %s.", limit);
    if (usage->collected_ns == NO_TIME)
        terminal_line("  No full garbage collection ran, so only a cache can be told to leak.");
    print_lines(usage, most);
    print_threads(usage, most);
}

static bool memory(struct request *request, GError **error)
{
    int64_t most = request->json ? INT64_MAX : USUAL_ROWS;
    if (!request_number(request, "limit", &most, error))
        return false;
    const struct run *run = log_reader_run(request->reader);
    g_autoptr(GPtrArray) usages = memory_usages(request->reader);
    if (!log_reader_check(request->reader, error))
        return false;
    if (!usages->len)
        return fail(error, "%s has no allocations; %s", request->log->path,
                    run_setting(run, SETTING_MEMORY)
                        ? "those of ND4J 1.0.0-beta6 cannot be followed"
                        : "record it with oplog-bpf --memory");
    g_autoptr(Json) out = json_new_object();
    json_begin_array(out, "processes");
    for (guint i = 0; i < usages->len; i++) {
        if (i && !request->json)
            terminal_newline();
        if (request->json)
            add_usage(out, request->reader, usages->pdata[i], most);
        else
            print_usage(usages->pdata[i], most);
    }
    if (request->json)
        json_print(out);
    fflush(stdout);
    if (run_setting(run, "--pid"))
        cli_say("what was allocated before the recorder attached is among the unexplained");
    for (guint i = 0; i < run->losses->len; i++)
        if (g_str_equal(g_array_index(run->losses, struct loss, i).kind, LOSS_MEMORY))
            cli_say("some allocations and frees are not in the log, so these figures may be off");
    return true;
}

const struct command command_memory = {
    .name = "memory",
    .summary = "Show live off-heap memory by kind, line and thread, at the peak and at the end",
    .details = "It needs a log that was recorded with --memory.\n",
    .examples = "memory\nmemory --limit 30\n",
    .options = (const struct option[]){{.name = "limit",
                                        .letter = 'n',
                                        .value = "N",
                                        .help = "Show so many lines and threads (10)"},
                                       {0}},
    .reads_log = true,
    .run = memory,
};
