#include "analysis/compare/iterations.h"

#include <string.h>

static bool on_line_of(const struct op *other, const struct op *op)
{
    const struct frame *a = stack_caller(other->stack), *b = stack_caller(op->stack);
    return other->thread == op->thread &&
           (a && b ? memcmp(a, b, sizeof *a) == 0 : other->stack == op->stack);
}

/* The same stack and name stand for the same place within a pass. */
static gpointer place_of(const struct op *op)
{
    return GSIZE_TO_POINTER((gsize)op->stack * 0x9e3779b97f4a7c15 + (gsize)op->name);
}

static guint count_of(GHashTable *counts, const struct op *op)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, place_of(op)));
}

static int ascending(gconstpointer a, gconstpointer b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

/*
 * Some places come once a pass, and those in inner loops more often. Rarer ones are one-off set-up,
 * which is over by the last third, or come every so many passes, and are few.
 */
static guint count_passes(const GPtrArray *line, GHashTable *counts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = line->len / 3 * 2; i < line->len; i++) {
        guint count = count_of(counts, line->pdata[i]);
        if (g_hash_table_add(seen, place_of(line->pdata[i])))
            g_array_append_val(late, count);
    }
    g_array_sort(late, ascending);
    return g_array_index(late, guint, late->len / 16);
}

int64_t passes_number(const struct trace *trace, const struct op *op)
{
    g_autoptr(GPtrArray) line = g_ptr_array_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < trace->ops->len; i++) {
        struct op *other = trace->ops->pdata[i];
        if (on_line_of(other, op)) {
            g_ptr_array_add(line, other);
            g_hash_table_insert(counts, place_of(other),
                                GUINT_TO_POINTER(count_of(counts, other) + 1));
        }
    }
    guint passes = count_passes(line, counts), first = 0;
    while (count_of(counts, line->pdata[first]) < passes)
        first++;

    /* The first place that comes in every pass marks where one starts. */
    const struct op *marker = line->pdata[first];
    int64_t each = count_of(counts, marker) / passes, seen = 0;
    for (guint i = first; i < line->len && ((struct op *)line->pdata[i])->id <= op->id; i++)
        seen += place_of(line->pdata[i]) == place_of(marker);
    return MAX(1, (seen + each - 1) / each);
}
