#include "analysis/compare/iterations.h"

#include <xxhash.h>

/* The ops of one thread on one line of the user's. */
struct line {
    GPtrArray *ops;
    GArray *markers; /* the ids of the ops that mark a pass; made when first needed */
    int64_t markers_a_pass;
};

struct passes {
    const struct trace *trace;
    GHashTable *lines; /* by line_of(); filled when first needed */
};

static void line_free(gpointer data)
{
    struct line *line = data;
    g_ptr_array_unref(line->ops);
    g_clear_pointer(&line->markers, g_array_unref);
    g_free(line);
}

struct passes *passes_new(const struct trace *trace)
{
    struct passes passes = {trace, g_hash_table_new_full(NULL, NULL, NULL, line_free)};
    return g_memdup2(&passes, sizeof passes);
}

void passes_free(struct passes *passes)
{
    g_hash_table_unref(passes->lines);
    g_free(passes);
}

static gpointer line_of(const struct op *op)
{
    const struct frame *caller = stack_caller(op->stack);
    const uintptr_t key[] = {(uintptr_t)op->thread,
                             caller ? (uintptr_t)caller->class_name : (uintptr_t)op->stack,
                             caller ? (uintptr_t)caller->method : 0, caller ? caller->line : 0};
    return GSIZE_TO_POINTER(XXH3_64bits(key, sizeof key));
}

static void sort_into_lines(struct passes *passes)
{
    const GPtrArray *ops = passes->trace->ops;
    for (guint i = 0; i < ops->len; i++) {
        gpointer key = line_of(ops->pdata[i]);
        struct line *line = g_hash_table_lookup(passes->lines, key);
        if (!line) {
            line = g_memdup2(&(struct line){.ops = g_ptr_array_new()}, sizeof *line);
            g_hash_table_insert(passes->lines, key, line);
        }
        g_ptr_array_add(line->ops, ops->pdata[i]);
    }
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

/* The first place that comes in every pass marks where one starts. */
static void find_markers(struct line *line)
{
    const GPtrArray *ops = line->ops;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ops->len; i++)
        g_hash_table_insert(counts, place_of(ops->pdata[i]),
                            GUINT_TO_POINTER(count_of(counts, ops->pdata[i]) + 1));
    guint passes = count_passes(ops, counts), first = 0;
    while (count_of(counts, ops->pdata[first]) < passes)
        first++;
    line->markers = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = first; i < ops->len; i++)
        if (place_of(ops->pdata[i]) == place_of(ops->pdata[first]))
            g_array_append_val(line->markers, ((const struct op *)ops->pdata[i])->id);
    line->markers_a_pass = line->markers->len / passes;
}

int64_t passes_number(struct passes *passes, const struct op *op)
{
    if (!g_hash_table_size(passes->lines))
        sort_into_lines(passes);
    struct line *line = g_hash_table_lookup(passes->lines, line_of(op));
    if (!line->markers)
        find_markers(line);
    int64_t seen = 0;
    while (seen < line->markers->len && g_array_index(line->markers, int64_t, seen) <= op->id)
        seen++;
    return MAX(1, (seen + line->markers_a_pass - 1) / line->markers_a_pass);
}
