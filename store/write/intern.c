#include "store/write/intern.h"

#include <glib.h>
#include <xxhash.h>

enum { GENERATION_KEYS = 1 << 16 };

/* Keys are told apart by a 128-bit hash, as contents are. */
struct entry {
    XXH128_hash_t key;
    int64_t id;
};

struct interned {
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

struct interned *intern_new(void)
{
    struct interned *interned = g_new(struct interned, 1);
    *interned = (struct interned){.recent = generation_new(), .older = generation_new()};
    return interned;
}

void intern_free(struct interned *interned)
{
    g_hash_table_unref(interned->recent);
    g_hash_table_unref(interned->older);
    g_free(interned);
}

bool intern_add(struct interned *interned, const void *key, size_t size, int64_t *id)
{
    struct entry entry = {.key = XXH3_128bits(key, size)};
    const struct entry *found = g_hash_table_lookup(interned->recent, &entry);
    if (found) {
        *id = found->id;
        return false;
    }
    found = g_hash_table_lookup(interned->older, &entry);
    *id = entry.id = found ? found->id : ++interned->count;
    if (g_hash_table_size(interned->recent) == GENERATION_KEYS) {
        g_hash_table_unref(interned->older);
        interned->older = interned->recent;
        interned->recent = generation_new();
    }
    g_hash_table_add(interned->recent, g_memdup2(&entry, sizeof entry));
    return !found;
}

int64_t intern_renew(struct interned *interned, const void *key, size_t size)
{
    struct entry *entry =
        g_hash_table_lookup(interned->recent, &(struct entry){.key = XXH3_128bits(key, size)});
    return entry->id = ++interned->count;
}
