/*
 * Folded stacks, as flame graph tools read them: "[layer];[phase];outermost;...;op;calls
 * NANOSECONDS", or "...;kind BYTES".
 */
#include "analysis/memory/usage.h"
#include "base/cli.h"
#include "base/text.h"
#include "reports/common/scope_text.h"
#include "reports/export/export.h"

#include <inttypes.h>

struct weight {
    const struct stack *stack;   /* of an op */
    const struct scope *scope;   /* likewise */
    const struct weight *caller; /* of a call: the op, or another call */
    const char *name;
    int64_t amount; /* without that of the calls inside it */
};

static guint weight_hash(gconstpointer key)
{
    const struct weight *weight = key;
    return (g_direct_hash(weight->stack) + g_direct_hash(weight->scope) +
            g_direct_hash(weight->caller)) *
               31 +
           g_direct_hash(weight->name);
}

static gboolean weight_equal(gconstpointer first, gconstpointer second)
{
    const struct weight *a = first, *b = second;
    return a->stack == b->stack && a->scope == b->scope && a->caller == b->caller &&
           a->name == b->name;
}

static void add_amount(int64_t *total, int64_t amount)
{
    *total += CLAMP(amount, 0, INT64_MAX - *total);
}

/* The format has no escape for its separator. */
static void append_name(GString *line, const char *name)
{
    g_autofree char *safe = text_for_terminal(name);
    g_string_append(line, g_strdelimit(safe, ";", ':'));
}

static void append_label(GString *line, const char *label)
{
    if (!label)
        return;
    append_name(g_string_append_c(line, '['), label);
    g_string_append(line, "];");
}

/* All layers run under the same Java frames, so the scope comes first. */
static GString *fold_stack(const struct stack *stack, const struct scope *scope)
{
    GString *line = g_string_new(NULL);
    g_autofree char *place = scope_place_text(scope);
    append_label(line, place);
    append_label(line, scope ? phase_name(scope->phase) : NULL);
    append_label(line, !stack ? "no stack" : stack->cut ? "cut" : NULL);
    for (int depth = stack ? (int)stack->frames->len : 0; depth-- > 0;) {
        append_name(line, stack_frame(stack, depth)->class_name);
        g_string_append_c(line, '.');
        append_name(line, stack_frame(stack, depth)->method);
        g_string_append_c(line, ';');
    }
    return line;
}

static GString *fold(const struct weight *weight)
{
    GString *line = weight->caller ? g_string_append_c(fold(weight->caller), ';')
                                   : fold_stack(weight->stack, weight->scope);
    append_name(line, weight->name);
    return line;
}

static struct weight *weight_of(GHashTable *weights, const struct weight *key)
{
    struct weight *weight = g_hash_table_lookup(weights, key);
    if (!weight)
        g_hash_table_add(weights, weight = g_memdup2(key, sizeof *key));
    return weight;
}

/* A worker's time passes beside its op's, so it takes nothing from that. */
static void add_op(GHashTable *weights, const struct op *op, const GArray *calls)
{
    struct {
        struct weight *weight;
        int64_t own_ns;
    } open[DEEPEST_CALL + 2] = {
        {weight_of(weights,
                   &(struct weight){
                       .stack = op->stack, .scope = op->scope, .caller = NULL, .name = op->name}),
         op->duration_ns}};
    int top = 0;
    for (guint i = 0; i < calls->len; i++) {
        const struct traced_call *call = &g_array_index(calls, struct traced_call, i);
        for (; top > MAX(call->depth, 0); top--)
            add_amount(&open[top].weight->amount, open[top].own_ns);
        if (top > 0 || call->worker == OWN_THREAD)
            open[top].own_ns = MAX(open[top].own_ns - MAX(call->duration_ns, 0), 0);
        const struct weight key = {
            .stack = NULL, .caller = open[top].weight, .name = call->function->name};
        open[++top].weight = weight_of(weights, &key);
        open[top].own_ns = call->duration_ns;
    }
    for (; top >= 0; top--)
        add_amount(&open[top].weight->amount, open[top].own_ns);
}

/* Stacks that differ only in their line numbers fold into one line. */
static void add_line(gpointer key, G_GNUC_UNUSED gpointer value, gpointer lines)
{
    struct weight *weight = key;
    char *line = g_string_free(fold(weight), FALSE);
    add_amount(&weight->amount,
               ((struct weight *)g_tree_lookup(lines, line) ?: &(struct weight){0})->amount);
    g_tree_insert(lines, line, weight);
}

static gboolean print_line(gpointer line, gpointer weight, G_GNUC_UNUSED gpointer unused)
{
    printf("%s %" PRId64 "\n", (char *)line, ((struct weight *)weight)->amount);
    return FALSE;
}

static void weigh_ops(const struct export_request *request, GHashTable *weights)
{
    int64_t untimed = 0;
    for (const struct op *op; (op = export_next(request));) {
        if (op->duration_ns == NO_TIME) {
            untimed++;
            continue;
        }
        g_autoptr(GArray) calls = log_reader_calls(request->reader, op->id);
        add_op(weights, op, calls);
    }
    cli_say_count(untimed, "op", "left out for not having ended");
}

struct live_pass {
    GHashTable *weights, *usages; /* the second by process */
    enum moment_of_memory moment;
};

static bool add_allocation(const struct allocation *allocation, void *data)
{
    const struct live_pass *pass = data;
    const struct memory_usage *usage =
        g_hash_table_lookup(pass->usages, allocation->thread->process);
    const struct weight key = {allocation->stack, allocation->scope,
                               .name = allocation_kind_names[allocation->kind]};
    if (usage && allocation_is_live_at(allocation, usage->at_ns[pass->moment]))
        add_amount(&weight_of(pass->weights, &key)->amount, allocation->bytes);
    return true;
}

static bool weigh_allocations(const struct export_request *request, GHashTable *weights,
                              GError **error)
{
    g_autoptr(GPtrArray) all = memory_usages(request->reader);
    g_autoptr(GHashTable) usages = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++)
        g_hash_table_insert(usages, (gpointer)((struct memory_usage *)all->pdata[i])->process,
                            all->pdata[i]);
    struct live_pass pass = {weights, usages,
                             request->weight == WEIGHT_PEAK_BYTES ? AT_PEAK : AT_END};
    log_reader_allocations(request->reader, add_allocation, &pass);
    return all->len || fail(error, "%s has no allocations; record it with oplog-bpf --memory",
                            log_reader_path(request->reader));
}

bool export_flame(const struct export_request *request, GError **error)
{
    g_autoptr(GHashTable) weights = g_hash_table_new_full(weight_hash, weight_equal, g_free, NULL);
    if (request->weight == WEIGHT_TIME)
        weigh_ops(request, weights);
    else if (!weigh_allocations(request, weights, error))
        return false;
    if (!export_check(request, error) || !export_redirect(request, error))
        return false;
    g_autoptr(GTree) lines = g_tree_new_full(text_compare, NULL, g_free, NULL);
    g_hash_table_foreach(weights, add_line, lines);
    g_tree_foreach(lines, print_line, NULL);
    return cli_flush(error);
}
