#include "store/model/recent_values.h"

enum { SLOTS = 4096 };

struct slot {
    int64_t content;
    GBytes *values;
};

struct recent_values {
    struct slot slots[SLOTS];
    size_t bytes, most_bytes;
};

struct recent_values *recent_values_new(size_t most_bytes)
{
    struct recent_values *recent = g_new0(struct recent_values, 1);
    recent->most_bytes = most_bytes;
    return recent;
}

static void evict(struct recent_values *recent, uint64_t index)
{
    struct slot *slot = &recent->slots[index % SLOTS];
    recent->bytes -= slot->values ? g_bytes_get_size(slot->values) : 0;
    g_clear_pointer(&slot->values, g_bytes_unref);
}

void recent_values_free(struct recent_values *recent)
{
    for (int i = 0; i < SLOTS; i++)
        evict(recent, i);
    g_free(recent);
}

GBytes *recent_values_get(struct recent_values *recent, int64_t content)
{
    const struct slot *slot = &recent->slots[(uint64_t)content % SLOTS];
    return slot->values && slot->content == content ? g_bytes_ref(slot->values) : NULL;
}

/* Ids grow along a log, so the slots after this one hold the oldest. */
void recent_values_put(struct recent_values *recent, int64_t content, GBytes *values)
{
    size_t bytes = g_bytes_get_size(values);
    if (bytes > recent->most_bytes / 2)
        return;
    uint64_t index = content;
    do
        evict(recent, index++);
    while (recent->bytes + bytes > recent->most_bytes);
    recent->slots[(uint64_t)content % SLOTS] = (struct slot){content, g_bytes_ref(values)};
    recent->bytes += bytes;
}
