/*
 * Recognising an array by its bytes as they were copied, before they are put in order: most that an
 * op reads, an op has just read or written, and hashing is several times as fast as transposing.
 */
#pragma once

#include "bpf/events.h"
#include "store/model/op.h"

struct content_cache;

struct content_cache *content_cache_new(void);
void content_cache_free(struct content_cache *content_cache);

/* Where the id of this array's content is kept. It is 0, for the caller to set, if it is new. */
int64_t *content_cache_content(struct content_cache *content_cache,
                               const struct array_event *header, const struct layout *stored,
                               const uint8_t *copied);
