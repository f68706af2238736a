#include "base/symbol.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/show.h"
#include "reports/shell/render/traced_tree.h"

#include <inttypes.h>

struct call_total {
    const char *name;
    int64_t calls, ns, first_op;
    int64_t unended; /* calls that add no time, as in a crash or a hang */
    int64_t open;    /* how many of its calls the one being counted is inside */
};

static gint longest_first(gconstpointer first, gconstpointer second)
{
    const struct call_total *a = first, *b = second;
    return a->ns != b->ns ? (a->ns < b->ns) - (a->ns > b->ns) : strcmp(a->name, b->name);
}

/* A function's time counts once, also where it calls itself. */
static void add_up(GHashTable *totals, const GArray *calls)
{
    struct call_total *open[DEEPEST_CALL + 1];
    int depth = 0;
    for (guint i = 0; i < calls->len; i++) {
        const struct traced_call *call = &g_array_index(calls, struct traced_call, i);
        while (depth && depth > call->depth)
            open[--depth]->open--;
        struct call_total first = {call->function->name, .first_op = call->op};
        struct call_total *total = g_hash_table_lookup(totals, first.name);
        if (!total)
            g_hash_table_insert(totals, (gpointer)first.name,
                                total = g_memdup2(&first, sizeof first));
        total->calls++;
        total->unended += call->duration_ns == NO_TIME;
        if (!total->open++)
            total->ns += CLAMP(call->duration_ns, 0, INT64_MAX - total->ns);
        open[depth++] = total;
    }
    while (depth)
        open[--depth]->open--;
}

static void print_totals_as_json(const GList *totals)
{
    g_autoptr(Json) out = json_new_array();
    for (; totals; totals = totals->next) {
        const struct call_total *total = totals->data;
        json_begin_object(out, NULL);
        json_add_text(out, "function", total->name);
        json_add_integer(out, "count", total->calls);
        json_add_integer(out, "duration_ns", total->ns);
        json_add_integer(out, "first_id", total->first_op);
        json_end(out);
    }
    json_print(out);
}

static void print_totals(const GList *totals, bool verbose)
{
    g_autoptr(Table) table = TABLE(0, ">calls", ">time", ">first op", "function");
    for (; totals; totals = totals->next) {
        const struct call_total *total = totals->data;
        table_add_count(table, total->calls);
        table_add_time(table, total->unended == total->calls ? NO_TIME : total->ns);
        table_add(table, STYLE_PLAIN, "%" PRId64, total->first_op);
        g_autofree char *name = verbose ? g_strdup(total->name) : symbol_shorten(total->name);
        if (total->unended)
            table_add(table, STYLE_PROBLEM, "%s  (%" PRId64 " not seen to end)", name,
                      total->unended);
        else
            table_add(table, STYLE_NAME, "%s", name);
    }
}

static void show_totals(const struct request *request)
{
    struct log_reader *reader = request->reader;
    g_autoptr(GHashTable) totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int64_t op = 0; (op = log_reader_op_with_calls(reader, op)) != NO_OP; op++) {
        g_autoptr(GArray) calls = log_reader_calls(reader, op);
        add_up(totals, calls);
    }
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(totals), longest_first);
    if (!log_reader_check(reader, NULL))
        return;
    if (request->json)
        print_totals_as_json(sorted);
    else if (sorted)
        print_totals(sorted, request_flag(request, "verbose"));
    else
        terminal_line("No traced function was called inside an op.");
}

static void show_op(const struct request *request, const struct op *op, int64_t depth)
{
    g_autoptr(GArray) calls = log_reader_calls(request->reader, op->id);
    if (!log_reader_check(request->reader, NULL))
        return;
    if (request->json) {
        g_autoptr(Json) out = json_new_object();
        json_add_integer(out, "id", op->id);
        json_add_text(out, "op", op->name);
        traced_tree_add(out, calls, depth);
        json_print(out);
        return;
    }
    g_autofree char *arrays = show_arrays(op);
    g_autofree char *count = text_count(calls->len, "call");
    g_autofree char *time = units_format_time(op->duration_ns);
    terminal_print(STYLE_HEADING, "op %" PRId64 " ", op->id);
    terminal_print(STYLE_NAME, "%s", op->name);
    terminal_line("  %s  %s%s%s", arrays, count, op->duration_ns == NO_TIME ? "" : " in ",
                  op->duration_ns == NO_TIME ? "" : time);
    traced_tree_print(calls,
                      &(struct traced_tree){request_flag(request, "verbose"), depth, INT64_MAX});
}

static bool calls(struct request *request, GError **error)
{
    const struct run *run = log_reader_run(request->reader);
    int64_t depth = INT64_MAX;
    if (!request_number(request, "depth", &depth, error))
        return false;
    if (!run_setting(run, SETTING_TRACE_CALLS))
        return fail(error, "%s holds no calls; record them with oplog-bpf --trace-calls GLOB",
                    request->log->path);
    g_autoptr(Op) op =
        request->operands[0] ? request_op(request, request->operands[0], error) : NULL;
    if (op)
        show_op(request, op, depth);
    else if (!request->operands[0])
        show_totals(request);
    else
        return false;
    for (guint i = 0; !request->json && i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        g_autofree char *text = loss_text(loss);
        if (g_str_equal(loss->kind, LOSS_CALLS) && (!op || loss->op <= op->id)) {
            terminal_print(STYLE_PROBLEM, "lost: %s", text);
            terminal_newline();
        }
    }
    return true;
}

const struct command command_calls = {
    .name = "calls",
    .operands = "[ID]",
    .summary = "Show the native calls of an op as a tree, or total them by function",
    .details =
        "They are those that oplog-bpf --trace-calls picked. Calls that follow each other\n"
        "and are alike show once, with the time of all. An end is inferred where a call left\n"
        "by a tail call or an exception, and its time then runs to the first sign of that.\n",
    .examples = "calls\ncalls 17\ncalls 17 -v --depth 2\n",
    .options =
        (const struct option[]){
            {.name = "verbose", .letter = 'v', .help = "Show whole names, and every repeat"},
            {.name = "depth", .value = "N", .help = "Show only N levels"},
            {0},
        },
    .most_operands = 1,
    .reads_log = true,
    .run = calls,
};
