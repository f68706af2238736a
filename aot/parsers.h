/* Each adds what one file says to a cache. Private to this folder. */
#pragma once

#include "aot/cache.h"

/* False if it lacks its last line. */
bool aot_parse_map(struct aot_cache *cache, struct aot_lines *lines, enum aot_file_kind kind);

/* `entries` is shared by the logs: for each entry of a constant pool, the last word on it. */
void aot_parse_log(struct aot_cache *cache, struct aot_lines *lines, enum aot_file_kind kind,
                   GHashTable *entries);
GHashTable *aot_entries_new(void);
void aot_entries_finish(struct aot_cache *cache, GHashTable *entries);

/* The JVM's warnings, which go to whichever file asked for them. */
void aot_parse_warning(struct aot_cache *cache, char *line, enum aot_file_kind kind);
