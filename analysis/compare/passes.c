#include "analysis/compare/passes.h"

#include "store/read/scan.h"

#include <xxhash.h>

/* The ops of one thread on one line of the user's. */
struct line {
    GPtrArray *totals;
    const struct op_total *marker; /* the first that comes in every pass */
    int64_t markers_a_pass;
    GArray *marker_ids; /* as far as the log has been scanned */
};

struct passes {
    struct log_reader *reader;
    GHashTable *totals;
    GHashTable *lines; /* by line_of(); filled when first needed */
    int64_t scanned;   /* the ops before this id */
};

static void line_free(gpointer data)
{
    struct line *line = data;
    g_ptr_array_unref(line->totals);
    g_array_unref(line->marker_ids);
    g_free(line);
}

struct passes *passes_new(struct log_reader *reader, GHashTable *totals)
{
    struct passes passes = {reader, totals, g_hash_table_new_full(NULL, NULL, NULL, line_free),
                            INT64_MAX};
    return g_memdup2(&passes, sizeof passes);
}

void passes_free(struct passes *passes)
{
    g_hash_table_unref(passes->lines);
    g_free(passes);
}

static gpointer line_of(const struct thread *thread, const struct stack *stack)
{
    const struct frame *caller = stack_caller(stack);
    const uintptr_t key[] = {(uintptr_t)thread,
                             caller ? (uintptr_t)caller->class_name : (uintptr_t)stack,
                             caller ? (uintptr_t)caller->method : 0, caller ? caller->line : 0};
    return GSIZE_TO_POINTER(XXH3_64bits(key, sizeof key));
}

static int by_first_id(gconstpointer first, gconstpointer second)
{
    const struct op_total *a = *(struct op_total *const *)first,
                          *b = *(struct op_total *const *)second;
    return (a->first_id > b->first_id) - (a->first_id < b->first_id);
}

static int ascending(gconstpointer a, gconstpointer b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/*
 * Some ops come once a pass, and those in inner loops more often. Rarer ones are one-off set-up,
 * which is over by the last third, or come every so many passes, and are few.
 */
static void find_marker(G_GNUC_UNUSED gpointer key, gpointer data, G_GNUC_UNUSED gpointer unused)
{
    struct line *line = data;
    g_ptr_array_sort(line->totals, by_first_id);
    const struct op_total *const *all = (const struct op_total *const *)line->totals->pdata;
    int64_t last = 0;
    for (guint i = 0; i < line->totals->len; i++)
        last = MAX(last, all[i]->last_id);
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; i < line->totals->len; i++)
        if (all[i]->last_id >= last - (last - all[0]->first_id) / 3)
            g_array_append_val(late, all[i]->calls);
    g_array_sort(late, ascending);
    int64_t count = g_array_index(late, int64_t, late->len / 16);
    while ((*all)->calls < count)
        all++;
    line->marker = *all;
    line->markers_a_pass = line->marker->calls / count;
}

static void sort_into_lines(struct passes *passes)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, passes->totals);
    for (struct op_total *total; g_hash_table_iter_next(&each, (gpointer *)&total, NULL);) {
        gpointer key = line_of(total->thread, total->stack);
        struct line *line = g_hash_table_lookup(passes->lines, key);
        if (!line) {
            struct line new = {.totals = g_ptr_array_new(),
                               .marker_ids = g_array_new(FALSE, FALSE, sizeof(int64_t))};
            g_hash_table_insert(passes->lines, key, line = g_memdup2(&new, sizeof new));
        }
        g_ptr_array_add(line->totals, total);
        passes->scanned = MIN(passes->scanned, total->first_id);
    }
    g_hash_table_foreach(passes->lines, find_marker, NULL);
}

static bool note_marker(const struct op_header *op, void *data)
{
    const struct passes *passes = data;
    struct line *line = g_hash_table_lookup(passes->lines, line_of(op->thread, op->stack));
    const struct op_total *marker = line ? line->marker : NULL;
    if (marker && marker->stack == op->stack && marker->name == op->name &&
        marker->scope == op->scope)
        g_array_append_val(line->marker_ids, op->id);
    return true;
}

int64_t passes_number(struct passes *passes, const struct op *op)
{
    if (!g_hash_table_size(passes->lines))
        sort_into_lines(passes);
    if (op->id >= passes->scanned) {
        scan_ops(passes->reader, passes->scanned, op->id, note_marker, passes);
        passes->scanned = op->id + (op->id < INT64_MAX);
    }
    const struct line *line = g_hash_table_lookup(passes->lines, line_of(op->thread, op->stack));
    int64_t seen = 0;
    while (line && seen < line->marker_ids->len &&
           g_array_index(line->marker_ids, int64_t, seen) <= op->id)
        seen++;
    return line ? MAX(1, (seen + line->markers_a_pass - 1) / line->markers_a_pass) : 1;
}
