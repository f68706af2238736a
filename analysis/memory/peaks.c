#include "analysis/memory/peaks.h"

static gint largest_change_first(gconstpointer first, gconstpointer second)
{
    const struct peak_row *a = first, *b = second;
    int64_t x = ABS(a->bytes[B] - a->bytes[A]), y = ABS(b->bytes[B] - b->bytes[A]);
    return (x < y) - (x > y);
}

static void add_bytes(struct peak_row *row, int run, int64_t bytes)
{
    row->bytes[run] += MIN(bytes, INT64_MAX - row->bytes[run]);
}

static struct peak_row *row_of(GArray *rows, GHashTable *numbers, struct peak_row named)
{
    g_autofree char *key = g_strdup_printf("%d %s", named.kind, named.line);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (!number) {
        number = g_array_append_val(rows, named)->len;
        g_hash_table_insert(numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    return &g_array_index(rows, struct peak_row, number - 1);
}

GArray *peaks_by_line(struct log_reader *const readers[RUNS], GHashTable *const totals[RUNS])
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct peak_row));
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct peak_row all = {0};
    for (int run = A; run < RUNS; run++) {
        g_autoptr(GPtrArray) usages = memory_usages(readers[run]);
        if (!usages->len)
            return g_array_set_size(rows, 0);
        g_autoptr(GHashTable) moved = run == B ? times_moved_lines(totals[B]) : NULL;
        for (guint each = 0; each < usages->len; each++) {
            const GArray *lines = ((const struct memory_usage *)usages->pdata[each])->lines;
            for (guint i = 0; i < lines->len; i++) {
                const struct holding *line = &g_array_index(lines, struct holding, i);
                if (line->bytes[AT_PEAK] <= 0)
                    continue;
                g_autofree char *own = frame_location(stack_headline(line->first.stack));
                struct peak_row named = {times_line_in_a(g_intern_string(own), moved),
                                         .kind = line->first.kind};
                add_bytes(row_of(rows, numbers, named), run, line->bytes[AT_PEAK]);
                add_bytes(&all, run, line->bytes[AT_PEAK]);
            }
        }
    }
    g_array_sort(rows, largest_change_first);
    return g_array_prepend_val(rows, all);
}
