#include "analysis/times.h"

#include <string.h>

static int largest_change_first(gconstpointer first, gconstpointer second)
{
    const struct op_time *a = first, *b = second;
    int64_t a_change = ABS(a->cpu_ns[B] - a->cpu_ns[A]),
            b_change = ABS(b->cpu_ns[B] - b->cpu_ns[A]);
    return (a_change < b_change) - (a_change > b_change) ?: strcmp(a->name, b->name);
}

GArray *times_by_op(struct trace *const traces[RUNS])
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(struct op_time));
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL); /* from a name to its index + 1 */
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < traces[run]->ops->len; i++) {
            const struct op *op = traces[run]->ops->pdata[i];
            guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, op->name));
            if (!row) {
                row = g_array_append_vals(times, &(struct op_time){op->name}, 1)->len;
                g_hash_table_insert(rows, (gpointer)op->name, GUINT_TO_POINTER(row));
            }
            struct op_time *time = &g_array_index(times, struct op_time, row - 1);
            time->calls[run]++;
            time->cpu_ns[run] += CLAMP(op->cpu_ns, 0, INT64_MAX - time->cpu_ns[run]);
        }
    }
    g_array_sort(times, largest_change_first);
    return times;
}
