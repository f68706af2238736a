/* An AOT cache among the shell's logs. Unlike a log, it is read once and then kept. */
#pragma once

#include "aot/checks.h"

struct open_cache {
    GArray *files; /* of struct aot_file: those that the user has named */
    bool is_read;
    struct aot_cache *cache; /* NULL until it is needed */
    GArray *warnings;
    GHashTable *dismissed; /* their numbers, from 1 */
};

struct open_cache *open_cache_new(void);
void open_cache_free(struct open_cache *open);

/* False, and nothing changes, if it has another file of that kind. A known one is read again. */
bool open_cache_add(struct open_cache *open, const struct aot_file *file);
/*
 * Reads the files with their rotated ones, unless that has been done, and says what is amiss. A
 * file that fails is dropped.
 */
bool open_cache_read(struct open_cache *open, GError **error);
