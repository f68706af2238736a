/*
 * Recognising an array by its bytes as they were copied, before they are put in order: most that an
 * op reads, an op has just read or written, and hashing is several times as fast as transposing.
 */
#pragma once

#include "bpf/events.h"
#include "store/model/op.h"

struct repeats;

struct repeats *repeats_new(void);
void repeats_free(struct repeats *repeats);

/* Where the id of this array's content is kept. It is 0, for the caller to set, if it is new. */
int64_t *repeats_content(struct repeats *repeats, const struct array_event *header,
                         const struct layout *stored, const uint8_t *copied);
