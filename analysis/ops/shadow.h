/* The latest writes to each range of one process's memory. */
#pragma once

#include "analysis/ops/dataflow.h"

/* Of the strided writes to one range, only the latest this many are kept. */
enum { MOST_WRITES = 4096 };

struct shadow;

struct shadow *shadow_new(void);
void shadow_free(struct shadow *shadow);

/* Keeps a copy, and forgets what that overwrites. */
void shadow_put(struct shadow *shadow, const struct sighting *sighting);
void shadow_forget(struct shadow *shadow, struct range range);
/* Forgets the writes that it does not keep. It may ask about one several times. */
void shadow_filter(struct shadow *shadow, source_filter *keeps, void *data);
/*
 * Sets `writes` to the struct sighting of each one that may still show in a range, the latest
 * first. They last until the next shadow_put().
 */
void shadow_find(const struct shadow *shadow, struct range range, GPtrArray *writes);
