#include "analysis/judge/placement.h"

#include "analysis/compare/structure.h"

#include <xxhash.h>

struct placements {
    GHashTable *written[RUNS]; /* what the pending ops put where; NULL until it is asked for */
};

struct placements *placements_new(void)
{
    return g_new0(struct placements, 1);
}

void placements_reset(struct placements *placements)
{
    g_clear_pointer(&placements->written[A], g_hash_table_unref);
    g_clear_pointer(&placements->written[B], g_hash_table_unref);
}

void placements_free(struct placements *placements)
{
    placements_reset(placements);
    g_free(placements);
}

static gpointer key_of(const struct array *array, int64_t start)
{
    return GSIZE_TO_POINTER(XXH3_64bits_withSeed(&array->fingerprint->hash, sizeof(struct hash),
                                                 array->buffer * 31 + (uint64_t)start));
}

static GHashTable *list_writes(const GPtrArray *ops)
{
    GHashTable *written = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ops->len; i++) {
        const struct op *op = ops->pdata[i];
        for (unsigned position = 0; position < op->counts[OUTPUTS]; position++) {
            const struct array *output = &op->arrays[OUTPUTS][position];
            if (output->fingerprint)
                g_hash_table_add(written, key_of(output, output->start));
        }
    }
    return written;
}

bool placements_differ(struct placements *placements, struct loaded_run *const runs[RUNS],
                       const struct operand_ref results[RUNS])
{
    if (!structure_other_part(ref_array(results[A]), ref_array(results[B])))
        return false;
    for (int run = A; run < RUNS; run++) {
        const struct array *own = ref_array(results[run]);
        const struct loaded_array *state = loaded_array(results[run]);
        /* What a later op reads is judged there. */
        if (!own->fingerprint || !state->survives || state->is_carried)
            continue;
        /* Equal rows may be filled in any order. */
        placements->written[run] = placements->written[run] ?: list_writes(runs[run]->pending);
        if (!g_hash_table_contains(placements->written[run],
                                   key_of(own, ref_array(results[!run])->start)))
            return true;
    }
    return false;
}
