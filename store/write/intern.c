#include "store/write/intern.h"

#include <glib.h>
#include <xxhash.h>

enum { GENERATION_KEYS = 1 << 16 };

/* Keys are told apart by a 128-bit hash, as contents are. */
struct entry {
    XXH128_hash_t key;
    int64_t id;
};

struct known {
    GHashTable *recent, *older; /* sets of struct entry */
    int64_t count;
};

static guint entry_hash(gconstpointer entry)
{
    return (guint)((const struct entry *)entry)->key.low64;
}

static gboolean entry_equal(gconstpointer a, gconstpointer b)
{
    return XXH128_isEqual(((const struct entry *)a)->key, ((const struct entry *)b)->key);
}

static GHashTable *generation_new(void)
{
    return g_hash_table_new_full(entry_hash, entry_equal, g_free, NULL);
}

struct known *known_new(void)
{
    struct known *known = g_new(struct known, 1);
    *known = (struct known){.recent = generation_new(), .older = generation_new()};
    return known;
}

void known_free(struct known *known)
{
    g_hash_table_unref(known->recent);
    g_hash_table_unref(known->older);
    g_free(known);
}

bool known_add(struct known *known, const void *key, size_t size, int64_t *id)
{
    struct entry entry = {.key = XXH3_128bits(key, size)};
    const struct entry *found = g_hash_table_lookup(known->recent, &entry);
    if (found) {
        *id = found->id;
        return false;
    }
    found = g_hash_table_lookup(known->older, &entry);
    *id = entry.id = found ? found->id : ++known->count;
    if (g_hash_table_size(known->recent) == GENERATION_KEYS) {
        g_hash_table_unref(known->older);
        known->older = known->recent;
        known->recent = generation_new();
    }
    g_hash_table_add(known->recent, g_memdup2(&entry, sizeof entry));
    return !found;
}
