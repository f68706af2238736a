/*
 * A cursor over bytes that cannot be trusted: ring events, HotSpot's streams, stored blobs.
 *
 * A read past the end yields nothing and marks the cursor as failed for good, so a decoder reads
 * straight through and asks once, at the end, whether it all was there.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const uint8_t *data;
    size_t size;
    size_t position; /* after a failure, where it happened */
    bool failed;
};

static inline struct cursor cursor_over(const void *data, size_t size)
{
    return (struct cursor){.data = data, .size = size};
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return cursor->failed ? 0 : cursor->size - cursor->position;
}

/* The next `size` bytes, in place, or NULL. */
static inline const void *cursor_take(struct cursor *cursor, size_t size)
{
    if (cursor->failed || size > cursor_left(cursor)) {
        cursor->failed = true;
        return NULL;
    }
    cursor->position += size;
    return cursor->data + cursor->position - size;
}

/* The next little-endian integer of `size` bytes (at most 8), or 0. */
static inline uint64_t cursor_uint(struct cursor *cursor, size_t size)
{
    uint64_t value = 0;
    const void *bytes = cursor_take(cursor, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}
