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

struct repeats {
    struct repeat slots[SLOTS];
};

struct repeats *repeats_new(void)
{
    return g_new0(struct repeats, 1);
}

void repeats_free(struct repeats *repeats)
{
    g_free(repeats);
}

int64_t *repeats_content(struct repeats *repeats, const struct array_event *header,
                         const struct layout *stored, const uint8_t *copied)
{
    XXH128_hash_t hash = XXH3_128bits(copied, header->runs * header->run_bytes);
    struct repeat *slot = &repeats->slots[(hash.low64 + stored->id) % SLOTS];
    if (!XXH128_isEqual(slot->hash, hash) || slot->layout != stored || slot->inner != header->inner)
        *slot = (struct repeat){hash, stored, header->inner};
    return &slot->content;
}
