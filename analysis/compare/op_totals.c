#include "analysis/compare/op_totals.h"

#include <xxhash.h>

#define KEY_BYTES offsetof(struct op_total, partner)

static guint total_hash(gconstpointer total)
{
    return (guint)XXH3_64bits(total, KEY_BYTES);
}

static gboolean total_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, KEY_BYTES) == 0;
}

GHashTable *op_totals_new(void)
{
    return g_hash_table_new_full(total_hash, total_equal, g_free, NULL);
}

void op_totals_add(GHashTable *totals, const struct op *op, const struct op *partner)
{
    struct op_total first = {op->thread, op->stack, op->name, op->scope, .first_id = op->id};
    struct op_total *total = g_hash_table_lookup(totals, &first);
    if (!total)
        g_hash_table_add(totals, total = g_memdup2(&first, sizeof first));
    total->partner = total->partner ?: partner ? partner->stack : NULL;
    total->calls++;
    total->first_id = MIN(total->first_id, op->id);
    total->last_id = MAX(total->last_id, op->id);
    total->cpu_ns += CLAMP(op->cpu_ns, 0, INT64_MAX - total->cpu_ns);
    total->cpu_ns += CLAMP(op->wait_ns, 0, INT64_MAX - total->cpu_ns);
}
