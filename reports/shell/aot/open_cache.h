/* An AOT cache among the shell's logs. Unlike a log, it is read once and then kept. */
#pragma once

#include "aot/checks.h"

struct open_cache {
    GArray *files;           /* of struct aot_file */
    guint read_files;        /* how many of them `cache` has */
    struct aot_cache *cache; /* NULL until it is needed */
    GArray *warnings;
    GHashTable *dismissed; /* their numbers, from 1 */
};

struct open_cache *open_cache_new(void);
void open_cache_free(struct open_cache *open);

/* False, and nothing changes, if it has another file of that kind. Rotated files come along. */
bool open_cache_add(struct open_cache *open, const struct aot_file *file);
/* Reads the files, if some are new, and says what is amiss. If it fails, those are dropped. */
bool open_cache_read(struct open_cache *open, GError **error);
