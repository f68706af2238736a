#include "analysis/compare/times.h"

#include <inttypes.h>
#include <string.h>

typedef const char *row_namer(gpointer context, int run, const struct op *op);

static int largest_change_first(gconstpointer first, gconstpointer second)
{
    const struct time_row *a = first, *b = second;
    int64_t a_change = ABS(a->cpu_ns[B] - a->cpu_ns[A]),
            b_change = ABS(b->cpu_ns[B] - b->cpu_ns[A]);
    return (a_change < b_change) - (a_change > b_change) ?: strcmp(a->name, b->name);
}

static GArray *add_up(struct trace *const traces[RUNS], row_namer *name_of, gpointer context)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(struct time_row));
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL); /* from a name to its index + 1 */
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < traces[run]->ops->len; i++) {
            const struct op *op = traces[run]->ops->pdata[i];
            const char *name = name_of(context, run, op);
            guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, name));
            if (!row) {
                row = g_array_append_vals(times, &(struct time_row){.name = name}, 1)->len;
                g_hash_table_insert(rows, (gpointer)name, GUINT_TO_POINTER(row));
            }
            struct time_row *time = &g_array_index(times, struct time_row, row - 1);
            time->calls[run]++;
            time->cpu_ns[run] += CLAMP(op->cpu_ns, 0, INT64_MAX - time->cpu_ns[run]);
            time->cpu_ns[run] += CLAMP(op->wait_ns, 0, INT64_MAX - time->cpu_ns[run]);
        }
    }
    g_array_sort(times, largest_change_first);
    return times;
}

static const char *op_name(G_GNUC_UNUSED gpointer context, G_GNUC_UNUSED int run,
                           const struct op *op)
{
    return op->name;
}

GArray *times_by_op(struct trace *const traces[RUNS])
{
    return add_up(traces, op_name, NULL);
}

struct lines {
    GHashTable *moved; /* from the text of a line in B to that of its partner in A */
    GHashTable *names; /* by stack */
};

static const char *user_line(const struct stack *stack)
{
    const struct frame *frame = stack_caller(stack);
    if (!frame)
        return NULL;
    g_autofree char *text = frame->file && frame->line >= 0
                                ? g_strdup_printf("%s:%" PRId64, frame->file, frame->line)
                                : g_strdup_printf("%s.%s", frame->class_name, frame->method);
    return g_intern_string(text);
}

static const char *line_name(gpointer context, int run, const struct op *op)
{
    struct lines *lines = context;
    const char *name = g_hash_table_lookup(lines->names, op->stack);
    if (name)
        return name;
    const char *line = user_line(op->stack);
    const struct frame *site = stack_site(op->stack);
    g_autoptr(GString) text =
        g_string_new(run == B ? g_hash_table_lookup(lines->moved, line) ?: line : line);
    if (site && site != stack_caller(op->stack)) {
        const char *dot = strrchr(site->class_name, '.');
        g_string_append_printf(text, "%s%s.%s", line ? " in " : "",
                               dot ? dot + 1 : site->class_name, site->method);
    }
    name = g_intern_string(text->len ? text->str : "unknown");
    g_hash_table_insert(lines->names, (gpointer)op->stack, (gpointer)name);
    return name;
}

GArray *times_by_line(struct trace *const traces[RUNS], const struct alignment *alignment)
{
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < alignment->steps->len; i++) {
        const struct step *step = &g_array_index(alignment->steps, struct step, i);
        if (!step_is_pair(step) || !g_hash_table_add(seen, (gpointer)step->ops[B]->stack))
            continue;
        const char *line = user_line(step->ops[B]->stack);
        if (line && !g_hash_table_contains(moved, line))
            g_hash_table_insert(moved, (gpointer)line, (gpointer)user_line(step->ops[A]->stack));
    }
    return add_up(traces, line_name, &(struct lines){moved, names});
}
