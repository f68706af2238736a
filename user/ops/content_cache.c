#include "user/ops/content_cache.h"

#include <xxh_x86dispatch.h>

enum { SLOTS = 1 << 13 };

/* The layout and the way of copying say what order the bytes are in. */
struct repeat {
    XXH128_hash_t hash;
    const struct layout *layout;
    uint32_t inner;
    int64_t content;
};

struct content_cache {
    struct repeat slots[SLOTS];
};

struct content_cache *content_cache_new(void)
{
    return g_new0(struct content_cache, 1);
}

void content_cache_free(struct content_cache *content_cache)
{
    g_free(content_cache);
}

int64_t *content_cache_content(struct content_cache *content_cache,
                               const struct array_event *header, const struct layout *stored,
                               const uint8_t *copied)
{
    XXH128_hash_t hash = XXH3_128bits(copied, header->runs * header->run_bytes);
    struct repeat *slot = &content_cache->slots[(hash.low64 + stored->id) % SLOTS];
    if (!XXH128_isEqual(slot->hash, hash) || slot->layout != stored || slot->inner != header->inner)
        *slot = (struct repeat){.hash = hash, .layout = stored, .inner = header->inner};
    return &slot->content;
}
