#include "reports/page/run/run_page.h"

#include "analysis/checks/warnings.h"
#include "analysis/query/between.h"
#include "analysis/query/totals.h"
#include "reports/common/kept_text.h"
#include "reports/common/scope_text.h"
#include "reports/common/warning_text.h"
#include "reports/page/columns.h"
#include "reports/page/page.h"
#include "reports/page/run/curves.h"

static const char body[] =
#include "reports/page/run/body.html.inc"
    ;
static const char script[] =
#include "reports/page/run/page.js.inc"
    ;

enum { MOST_WARNINGS = 1000, MOST_TIMES = 2000 };

static void add_taken(struct json *out, const char *name, char *text)
{
    json_add_text(out, name, text);
    g_free(text);
}

static void add_warning(struct json *out, struct log_reader *reader, const struct warning *warning)
{
    json_begin_object(out, NULL);
    json_add_text(out, "kind", warning_kind_name(warning->kind));
    add_taken(out, "message", warning_message(reader, warning));
    json_add_integer(out, "repeats", warning->repeats);
    g_autoptr(Op) op = log_reader_op(reader, warning->op);
    const struct frame *own = op ? stack_headline(op->stack) : NULL;
    if (op) {
        json_add_integer(out, "id", op->id);
        json_add_text(out, "op", op->name);
        add_taken(out, "scope", scope_text(op));
    }
    if (own) {
        add_taken(out, "line", frame_text(own));
        add_taken(out, "source", log_reader_bare_source(reader, own, own->line));
    }
    json_end(out);
}

/* Adds their ops to a set. */
static void add_warnings(struct json *out, struct log_reader *reader, GHashTable *ops)
{
    g_auto(Warnings) warnings = warnings_find(reader, 0);
    json_add_integer(out, "warningCount", warnings.found->len);
    json_add_integer(out, "withoutSummary", warnings.without_summary);
    json_begin_array(out, "warnings");
    for (guint i = 0; i < MIN(warnings.found->len, MOST_WARNINGS); i++) {
        const struct warning *warning = &g_array_index(warnings.found, struct warning, i);
        add_warning(out, reader, warning);
        g_hash_table_add(ops, GSIZE_TO_POINTER(warning->op));
    }
    json_end(out);
}

struct listing {
    GHashTable *marked;
    int64_t ops_a_row, seen;
    GArray *ids, *durations; /* of int64_t */
    bool last_can_go;
};

static bool list_op(const struct op_header *op, void *data)
{
    struct listing *listing = data;
    bool stays = g_hash_table_contains(listing->marked, GSIZE_TO_POINTER(op->id)) ||
                 op->status == OP_UNFINISHED;
    if (listing->seen++ % listing->ops_a_row && listing->last_can_go && !stays) {
        guint last = listing->ids->len - 1;
        if (op->duration_ns <= g_array_index(listing->durations, int64_t, last))
            return true;
        g_array_set_size(listing->ids, last);
        g_array_set_size(listing->durations, last);
    }
    g_array_append_val(listing->ids, op->id);
    g_array_append_val(listing->durations, op->duration_ns);
    listing->last_can_go = !stays;
    return true;
}

static void add_ops(struct json *out, struct log_reader *reader, const struct filter *filter,
                    int64_t count, GHashTable *marked)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(int64_t));
    struct listing listing = {marked, MAX(count - 1, 0) / PAGE_ROWS + 1, 0, ids, durations, false};
    filter_ops(filter, reader, list_op, &listing);
    json_add_integer(out, "opsARow", listing.ops_a_row);
    json_begin_array(out, "durations");
    for (guint i = 0; i < durations->len; i++)
        json_add_integer(out, NULL, g_array_index(durations, int64_t, i));
    json_end(out);
    page_add_columns(out, &(struct listed_run){reader, log_reader_path(reader), ids}, 1);
}

static void add_times(struct json *out, const char *name, const GArray *totals, enum total_key key)
{
    g_autoptr(GArray) merged = total_by(totals, key);
    g_array_sort(merged, total_compare_time);
    json_begin_array(out, name);
    for (guint i = 0; i < MIN(merged->len, MOST_TIMES); i++) {
        const struct total *total = &g_array_index(merged, struct total, i);
        json_begin_object(out, NULL);
        add_taken(out, "name",
                  key == TOTAL_NAME ? g_strdup(total->first.name)
                                    : frame_location(stack_headline(total->first.stack)));
        json_add_integer(out, "ns", total->total_ns);
        json_add_integer(out, "count", total->ops);
        json_end(out);
    }
    json_end(out);
}

/* The page adds up those of one layer. */
static void add_layer_times(struct json *out, const GArray *totals)
{
    json_begin_array(out, "layerTimes");
    for (guint i = 0; i < totals->len; i++) {
        const struct total *total = &g_array_index(totals, struct total, i);
        const struct scope *scope = total->first.scope;
        if (!scope)
            continue;
        json_begin_array(out, NULL);
        add_taken(out, NULL, scope_place_text(scope));
        json_add_text(out, NULL, phase_name(scope->phase));
        json_add_integer(out, NULL, total->total_ns);
        json_add_integer(out, NULL, total->ops);
        json_end(out);
    }
    json_end(out);
}

static void add_between(struct json *out, struct log_reader *reader, const struct filter *filter)
{
    g_autoptr(GArray) rows = between_ops(reader, filter);
    json_begin_array(out, "between");
    for (guint i = 0; i < MIN(rows->len, MOST_TIMES); i++) {
        const struct between *row = &g_array_index(rows, struct between, i);
        g_autofree char *after = frame_location(stack_headline(row->after.stack));
        g_autofree char *before = frame_location(stack_headline(row->before.stack));
        json_begin_object(out, NULL);
        add_taken(out, "name",
                  g_strdup_printf("after %s at %s, before %s at %s%s", row->after.name, after,
                                  row->before.name, before,
                                  between_is_of_iterations(row) ? ", between iterations" : ""));
        json_add_integer(out, "ns", row->duration_ns);
        json_add_integer(out, "count", row->count);
        json_end(out);
    }
    json_end(out);
}

static void add_run(struct json *out, const struct run *run, const GPtrArray *gaps)
{
    json_begin_array(out, "processes");
    for (guint i = 0; i < run->processes->len; i++) {
        const struct process *process = run->processes->pdata[i];
        g_autofree char *name = process_text(process);
        add_taken(out, NULL, g_strdup_printf("%s, ND4J %s", name, process->release));
    }
    json_end(out);
    json_add_count(out, "exitStatus", run->exit_status);
    add_taken(out, "kept", kept_text(run));
    json_begin_array(out, "gaps");
    for (guint i = 0; i < gaps->len; i++)
        json_add_text(out, NULL, gaps->pdata[i]);
    json_end(out);
}

void run_page_write(FILE *stream, struct log_reader *reader, const struct filter *filter,
                    const GPtrArray *gaps)
{
    g_autoptr(Json) out = json_new_object();
    g_autoptr(GHashTable) marked = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) totals = total_ops(reader, filter);
    struct total all = total_sum(totals);
    add_run(out, log_reader_run(reader), gaps);
    json_add_integer(out, "opCount", all.ops);
    json_add_integer(out, "opNs", all.total_ns);
    add_warnings(out, reader, marked);
    page_add_models(out, reader);
    page_add_memory(out, reader);
    add_layer_times(out, totals);
    add_times(out, "timesByOp", totals, TOTAL_NAME);
    add_times(out, "timesByLine", totals, TOTAL_LINE);
    add_between(out, reader, filter);
    add_ops(out, reader, filter, all.ops, marked);
    if (log_reader_check(reader, NULL))
        page_write(stream, body, script, out);
}
