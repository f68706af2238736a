/* What the shell remembers of a log between commands: its totals, and its numbered warnings. */
#pragma once

#include "analysis/checks/warnings.h"

/* A log as far as it had been written. */
struct moment {
    int64_t started_ns, last_op;
    guint losses;
    enum ending ending;
    bool is_live, is_set;
};

struct log_cache {
    struct moment counted, checked;
    int64_t ops, sites, arrays;
    struct warnings warnings;
    GPtrArray *messages;   /* one for each of those */
    GHashTable *numbers;   /* of warnings, which keep them as the log grows */
    GHashTable *dismissed; /* numbers */
};

struct log_cache *log_cache_new(void);
void log_cache_free(struct log_cache *log_cache);

/* Each does its work again only if the log has changed. */
void log_cache_count(struct log_cache *log_cache, struct log_reader *reader);
void log_cache_check(struct log_cache *log_cache, struct log_reader *reader);

/* These take one of its own warnings. */
const char *log_cache_message(const struct log_cache *log_cache, const struct warning *warning);
/* From 1. */
guint log_cache_number(struct log_cache *log_cache, const struct warning *warning);
bool log_cache_is_dismissed(struct log_cache *log_cache, const struct warning *warning);
