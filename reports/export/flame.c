/* Folded stacks, as flame graph tools read them: "outermost;...;op NANOSECONDS". */
#include "base/cli.h"
#include "base/text.h"
#include "reports/export/export.h"

#include <inttypes.h>

struct weight {
    const struct stack *stack;
    const char *op_name;
    int64_t ns;
};

static guint weight_hash(gconstpointer key)
{
    const struct weight *weight = key;
    return g_direct_hash(weight->stack) * 31 + g_direct_hash(weight->op_name);
}

static gboolean weight_equal(gconstpointer first, gconstpointer second)
{
    const struct weight *a = first, *b = second;
    return a->stack == b->stack && a->op_name == b->op_name;
}

static void add_time(int64_t *total, int64_t ns)
{
    *total += CLAMP(ns, 0, INT64_MAX - *total);
}

/* The format has no escape for its separator. */
static void append_name(GString *line, const char *name)
{
    g_autofree char *safe = text_for_terminal(name);
    g_string_append(line, g_strdelimit(safe, ";", ':'));
}

static char *fold(const struct weight *weight)
{
    const struct stack *stack = weight->stack;
    GString *line = g_string_new(!stack ? "[no stack];" : stack->cut ? "[cut];" : "");
    for (int depth = stack ? (int)stack->frames->len : 0; depth-- > 0;) {
        append_name(line, stack_frame(stack, depth)->class_name);
        g_string_append_c(line, '.');
        append_name(line, stack_frame(stack, depth)->method);
        g_string_append_c(line, ';');
    }
    append_name(line, weight->op_name);
    return g_string_free(line, FALSE);
}

/* Stacks that differ only in their line numbers fold into one line. */
static void add_line(gpointer key, G_GNUC_UNUSED gpointer value, gpointer lines)
{
    struct weight *weight = key;
    char *line = fold(weight);
    add_time(&weight->ns, ((struct weight *)g_tree_lookup(lines, line) ?: &(struct weight){0})->ns);
    g_tree_insert(lines, line, weight);
}

static gboolean print_line(gpointer line, gpointer weight, G_GNUC_UNUSED gpointer unused)
{
    printf("%s %" PRId64 "\n", (char *)line, ((struct weight *)weight)->ns);
    return FALSE;
}

bool export_flame(const struct export_job *job, GError **error)
{
    g_autoptr(GHashTable) weights = g_hash_table_new_full(weight_hash, weight_equal, g_free, NULL);
    int64_t untimed = 0;
    for (const struct op *op; (op = export_next(job));) {
        if (op->duration_ns == NO_TIME) {
            untimed++;
            continue;
        }
        const struct weight key = {op->stack, op->name};
        struct weight *weight = g_hash_table_lookup(weights, &key);
        if (!weight)
            g_hash_table_add(weights, weight = g_memdup2(&key, sizeof key));
        add_time(&weight->ns, op->duration_ns);
    }
    if (!export_check(job, error) || !export_redirect(job, error))
        return false;
    g_autoptr(GTree) lines = g_tree_new_full(text_compare, NULL, g_free, NULL);
    g_hash_table_foreach(weights, add_line, lines);
    g_tree_foreach(lines, print_line, NULL);
    cli_say_count(untimed, "op", "left out for not having ended");
    return cli_flush(error);
}
