#include "analysis/query/between.h"

#include <xxhash.h>

struct last_op {
    struct op_header op;
    uint64_t key;
};

struct finder {
    GArray *rows;
    GHashTable *numbers;    /* of rows, from 1, by a hash of both keys */
    GHashTable *stack_keys; /* a hash of the line and the site, by stack */
    GHashTable *last_ops;   /* by thread */
};

static uint64_t key_of(struct finder *finder, const struct op_header *op)
{
    gpointer key = g_hash_table_lookup(finder->stack_keys, op->stack);
    if (!key) {
        const struct frame none = {0};
        const struct frame frames[] = {*(stack_headline(op->stack) ?: &none),
                                       *(stack_site(op->stack) ?: &none)};
        key = GSIZE_TO_POINTER(XXH3_64bits(frames, sizeof frames));
        g_hash_table_insert(finder->stack_keys, (gpointer)op->stack, key);
    }
    return GPOINTER_TO_SIZE(key) + (uintptr_t)op->name;
}

static bool add_op(const struct op_header *op, void *data)
{
    struct finder *finder = data;
    struct last_op *last = g_hash_table_lookup(finder->last_ops, op->thread);
    struct last_op now = {*op, key_of(finder, op)};
    if (!last) {
        g_hash_table_insert(finder->last_ops, (gpointer)op->thread, g_memdup2(&now, sizeof now));
        return true;
    }
    if (op->gap_ns >= 0) {
        gpointer key = GSIZE_TO_POINTER(XXH3_64bits_withSeed(&now.key, sizeof now.key, last->key));
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(finder->numbers, key));
        if (!number) {
            number =
                g_array_append_vals(finder->rows, &(struct between){last->op, *op, 0, 0}, 1)->len;
            g_hash_table_insert(finder->numbers, key, GUINT_TO_POINTER(number));
        }
        struct between *row = &g_array_index(finder->rows, struct between, number - 1);
        row->count++;
        row->duration_ns += MIN(op->gap_ns, INT64_MAX - row->duration_ns);
    }
    *last = now;
    return true;
}

static gint longest_first(gconstpointer first, gconstpointer second)
{
    const struct between *a = first, *b = second;
    return (a->duration_ns < b->duration_ns) - (a->duration_ns > b->duration_ns);
}

GArray *between_ops(struct log_reader *reader, const struct filter *filter)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stack_keys = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) last_ops = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct finder finder = {.rows = g_array_new(FALSE, FALSE, sizeof(struct between)),
                            .numbers = numbers,
                            .stack_keys = stack_keys,
                            .last_ops = last_ops};
    filter_ops(filter, reader, add_op, &finder);
    g_array_sort(finder.rows, longest_first);
    return finder.rows;
}

bool between_is_of_iterations(const struct between *row)
{
    return row->after.iteration != NO_ITERATION && row->before.iteration > row->after.iteration;
}
