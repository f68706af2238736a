/* The command tree, and its data flow. */
#include "analysis/query/lineage.h"
#include "base/cli.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/shell/commands.h"
#include "reports/shell/filters.h"
#include "reports/shell/render/outline.h"
#include "reports/shell/render/show.h"
#include "reports/shell/render/tree_calls.h"

#include <inttypes.h>

enum { FLOW_LEVELS = 8, FLOW_OPS = 100, CALLS = 1000 };

struct node {
    int64_t op;
    const struct link *link; /* from its parent; NULL at the root */
    int depth;
    bool is_last;
};

struct flow {
    const struct request *request;
    const struct reach *reach;
    struct outline outline;
    GHashTable *links;    /* a GPtrArray of them, by their near op */
    GHashTable *shown;    /* ops */
    GHashTable *expanded; /* those whose children were shown too */
};

static void show_node(struct flow *flow, const struct node *node, bool is_repeat)
{
    struct log_reader *reader = flow->request->reader;
    g_autoptr(Op) op = log_reader_op(reader, node->op);
    if (!op)
        return;
    outline_start(&flow->outline, node->depth, node->is_last);
    struct json *out = flow->outline.json;
    if (out) {
        json_add_integer(out, "id", op->id);
        json_add_text(out, "op", op->name);
        json_add_text(out, "status", op_status_name(op->status));
        json_add_count(out, "output", node->link ? (int64_t)node->link->output : -1);
        json_add_count(out, "input", node->link ? (int64_t)node->link->input : -1);
        json_add_flag(out, "seen", is_repeat);
        show_add_shapes(out, op);
        op_json_add_frame(reader, out, "site", stack_site(op->stack));
        op_json_add_frame(reader, out, "caller", stack_caller(op->stack));
        return;
    }
    if (node->link)
        terminal_print(STYLE_KIND, "in%u ", node->link->input);
    terminal_print(STYLE_PLAIN, "op %" PRId64 " ", op->id);
    terminal_print(STYLE_NAME, "%s", op->name);
    if (op->status)
        terminal_print(STYLE_PROBLEM, " %s", op_status_name(op->status));
    g_autofree char *arrays = show_arrays(op);
    g_autofree char *lines = show_lines(op->stack);
    if (is_repeat)
        terminal_line("  (seen above)");
    else
        terminal_line("  %s  %s", arrays, lines);
}

static gint by_input(gconstpointer a, gconstpointer b)
{
    unsigned x = (*(struct link *const *)a)->input, y = (*(struct link *const *)b)->input;
    return (x > y) - (x < y);
}

/* An op that was first reached at the last level has its children where it is reached sooner. */
static void show_flow(struct flow *flow, int64_t root)
{
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(struct node));
    g_array_append_vals(waiting, &(struct node){.op = root}, 1);
    while (waiting->len) {
        struct node node = g_array_index(waiting, struct node, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        gpointer key = GSIZE_TO_POINTER(node.op);
        GPtrArray *links = g_hash_table_lookup(flow->links, key);
        bool expands =
            links && node.depth < flow->reach->levels && g_hash_table_add(flow->expanded, key);
        show_node(flow, &node, !g_hash_table_add(flow->shown, key) && !expands);
        if (expands && flow->reach->direction == UPSTREAM)
            g_ptr_array_sort(links, by_input);
        for (guint i = expands ? links->len : 0; i-- > 0;) {
            const struct link *link = links->pdata[i];
            struct node child = {link->far, link, node.depth + 1, i + 1 == links->len};
            g_array_append_val(waiting, child);
        }
    }
}

static void tree_flow(const struct request *request, const struct op *op, const struct reach *reach)
{
    g_auto(Lineage) lineage = lineage_follow(request->reader, op, reach);
    g_autoptr(GHashTable) links =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < lineage.links->len; i++) {
        struct link *link = &g_array_index(lineage.links, struct link, i);
        GPtrArray *own = g_hash_table_lookup(links, GSIZE_TO_POINTER(link->near));
        if (!own)
            g_hash_table_insert(links, GSIZE_TO_POINTER(link->near), own = g_ptr_array_new());
        g_ptr_array_add(own, link);
    }
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) expanded = g_hash_table_new(NULL, NULL);
    struct flow flow = {request, reach, outline_new(request->json), links, shown, expanded};
    show_flow(&flow, op->id);
    if (request->json && log_reader_check(request->reader, NULL))
        json_print(outline_finish(&flow.outline));
    outline_clear(&flow.outline);
    if (lineage.cut)
        cli_say("only the nearest ops are shown; raise --max");
}

static bool tree(struct request *request, GError **error)
{
    bool calls = request_flag(request, "calls"), reverse = request_flag(request, "reverse");
    int64_t levels = calls ? INT64_MAX : FLOW_LEVELS, most = calls ? CALLS : FLOW_OPS;
    g_auto(Filter) filter = FILTER_ALL;
    if (!request_number(request, "level", &levels, error) ||
        !request_number(request, "max", &most, error) || !filters_parse(request, &filter, error))
        return false;
    const char *id = request->operands[0];
    if (!calls && !id)
        return fail(error, "tree takes an op's id, or --calls; see help tree");
    if (calls ? reverse : filters_given(request))
        return fail(error, calls ? "--reverse is for the data flow, and does not go with --calls"
                                 : "filters go only with --calls");
    g_autoptr(Op) op = id ? request_op(request, id, error) : NULL;
    if (id && !op)
        return false;
    if (calls && op)
        filter.first = filter.last = op->id;
    if (calls)
        tree_calls(request, &filter, levels, most);
    else
        tree_flow(request, op,
                  &(struct reach){reverse ? UPSTREAM : DOWNSTREAM, levels, MAX(most - 1, 0)});
    return true;
}

const struct command command_tree = {
    .name = "tree",
    .operands = "ID|--calls",
    .summary = "Show the data flow from an op or to it, or Java's call tree",
    .details = "Under an op come those that read its outputs or, with --reverse, those that wrote\n"
               "its inputs. 'in1' names the input through which the data went. The call tree has\n"
               "the count and wall time of the ops under each frame, and takes the filters.\n",
    .examples = "tree 17\ntree 17 --reverse --level 3\ntree --calls --op matmul\n",
    .options =
        (const struct option[]){
            {.name = "reverse",
             .letter = 'r',
             .help = "Follow the data back to where it came from"},
            {.name = "calls", .help = "Show the call tree"},
            {.name = "level",
             .letter = 'l',
             .value = "N",
             .help = "Go N levels below the top (8; for calls, all)"},
            {.name = "max",
             .letter = 'm',
             .value = "N",
             .help = "Show the N nearest ops (100), or the N costliest calls (1000)"},
            {.name = "verbose", .letter = 'v', .help = "Show the calls inside a site too"},
            {0},
        },
    .more_options = filter_options,
    .most_operands = 1,
    .reads_log = true,
    .run = tree,
};
