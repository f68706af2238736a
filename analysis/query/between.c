#include "analysis/query/between.h"

#include <xxhash.h>

struct last_op {
    struct op_header op;
    uint64_t key;
};

struct between_finder {
    GArray *rows;
    GHashTable *numbers;    /* of rows, from 1, by a hash of both keys */
    GHashTable *stack_keys; /* a hash of the line and the site, by stack */
    GHashTable *last_ops;   /* by thread */
};

struct between_finder *between_finder_new(void)
{
    struct between_finder finder = {.rows = g_array_new(FALSE, FALSE, sizeof(struct between)),
                                    .numbers = g_hash_table_new(NULL, NULL),
                                    .stack_keys = g_hash_table_new(NULL, NULL),
                                    .last_ops = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return g_memdup2(&finder, sizeof finder);
}

void between_finder_free(struct between_finder *finder)
{
    g_array_unref(finder->rows);
    g_hash_table_unref(finder->numbers);
    g_hash_table_unref(finder->stack_keys);
    g_hash_table_unref(finder->last_ops);
    g_free(finder);
}

static uint64_t key_of(struct between_finder *finder, const struct op_header *op)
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

void between_add(struct between_finder *finder, const struct op_header *op)
{
    struct last_op *last = g_hash_table_lookup(finder->last_ops, op->thread);
    struct last_op now = {*op, key_of(finder, op)};
    if (!last) {
        g_hash_table_insert(finder->last_ops, (gpointer)op->thread, g_memdup2(&now, sizeof now));
        return;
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
}

void between_skip(struct between_finder *finder)
{
    g_hash_table_remove_all(finder->last_ops);
}

static gint longest_first(gconstpointer first, gconstpointer second)
{
    const struct between *a = first, *b = second;
    return (a->duration_ns < b->duration_ns) - (a->duration_ns > b->duration_ns);
}

GArray *between_rows(struct between_finder *finder)
{
    g_array_sort(finder->rows, longest_first);
    return g_array_ref(finder->rows);
}

static bool add_op(const struct op_header *op, void *finder)
{
    between_add(finder, op);
    return true;
}

GArray *between_ops(struct log_reader *reader, const struct filter *filter)
{
    struct between_finder *finder = between_finder_new();
    filter_ops(filter, reader, add_op, finder);
    GArray *rows = between_rows(finder);
    between_finder_free(finder);
    return rows;
}

bool between_is_of_iterations(const struct between *row)
{
    return row->after.iteration != NO_ITERATION && row->before.iteration > row->after.iteration;
}
