#include "analysis/compare/times.h"

#include <string.h>

static int largest_change_first(gconstpointer first, gconstpointer second)
{
    const struct time_row *a = first, *b = second;
    int64_t a_change = ABS(a->cpu_ns[B] - a->cpu_ns[A]),
            b_change = ABS(b->cpu_ns[B] - b->cpu_ns[A]);
    return (a_change < b_change) - (a_change > b_change) ?: strcmp(a->name, b->name);
}

static const char *user_line(const struct stack *stack)
{
    const struct frame *frame = stack_caller(stack);
    if (!frame)
        return NULL;
    g_autofree char *text = frame_location(frame);
    return g_intern_string(text);
}

/* From the text of a line in B to the total of its first op that has a partner. */
GHashTable *times_moved_lines(GHashTable *totals)
{
    GHashTable *moved = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, totals);
    for (struct op_total *total; g_hash_table_iter_next(&each, (gpointer *)&total, NULL);) {
        const char *line = total->partner ? user_line(total->stack) : NULL;
        const struct op_total *first = g_hash_table_lookup(moved, line);
        if (line && (!first || total->first_id < first->first_id))
            g_hash_table_insert(moved, (gpointer)line, total);
    }
    return moved;
}

const char *times_line_in_a(const char *line, GHashTable *moved)
{
    const struct op_total *first = moved ? g_hash_table_lookup(moved, line) : NULL;
    return first ? user_line(first->partner) ?: line : line;
}

static const char *line_name(const struct stack *stack, GHashTable *moved)
{
    const char *line = user_line(stack);
    const struct frame *site = stack_site(stack);
    g_autoptr(GString) text = g_string_new(times_line_in_a(line, moved));
    if (stack_is_in_library(stack)) {
        const char *dot = strrchr(site->class_name, '.');
        g_string_append_printf(text, "%s%s.%s", line ? " in " : "",
                               dot ? dot + 1 : site->class_name, site->method);
    }
    return g_intern_string(text->len ? text->str : "unknown");
}

static const char *name_of(enum time_grouping grouping, const struct op_total *total,
                           GHashTable *moved)
{
    return grouping == BY_OP     ? total->name
           : grouping == BY_LINE ? line_name(total->stack, moved)
           : total->scope        ? total->scope->layer
                                 : NULL;
}

GArray *times_by(enum time_grouping grouping, GHashTable *const totals[RUNS])
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(struct time_row));
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL); /* from a name to its index + 1 */
    g_autoptr(GHashTable) moved = grouping == BY_LINE ? times_moved_lines(totals[B]) : NULL;
    for (int run = A; run < RUNS; run++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, totals[run]);
        for (struct op_total *total; g_hash_table_iter_next(&each, (gpointer *)&total, NULL);) {
            const char *name = name_of(grouping, total, run == B ? moved : NULL);
            if (!name)
                continue;
            guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, name));
            if (!row) {
                row = g_array_append_vals(times, &(struct time_row){.name = name}, 1)->len;
                g_hash_table_insert(rows, (gpointer)name, GUINT_TO_POINTER(row));
            }
            struct time_row *time = &g_array_index(times, struct time_row, row - 1);
            time->calls[run] += total->calls;
            time->cpu_ns[run] += MIN(total->cpu_ns, INT64_MAX - time->cpu_ns[run]);
        }
    }
    g_array_sort(times, largest_change_first);
    return times;
}

GArray *times_between(GArray *const between[RUNS], GHashTable *const totals[RUNS])
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(struct time_row));
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) moved = times_moved_lines(totals[B]);
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < between[run]->len; i++) {
            const struct between *own = &g_array_index(between[run], struct between, i);
            struct time_row named = {line_name(own->after.stack, run == B ? moved : NULL),
                                     .next = line_name(own->before.stack, run == B ? moved : NULL),
                                     .is_between_iterations = between_is_of_iterations(own)};
            g_autofree char *key = g_strdup_printf("%p %p", named.name, named.next);
            guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, key));
            if (!row) {
                row = g_array_append_val(times, named)->len;
                g_hash_table_insert(rows, g_steal_pointer(&key), GUINT_TO_POINTER(row));
            }
            struct time_row *time = &g_array_index(times, struct time_row, row - 1);
            time->calls[run] += own->count;
            time->cpu_ns[run] += MIN(own->duration_ns, INT64_MAX - time->cpu_ns[run]);
        }
    }
    g_array_sort(times, largest_change_first);
    return times;
}
