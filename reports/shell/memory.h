/* What the shell remembers of a log between commands: its totals, and its numbered warnings. */
#pragma once

#include "analysis/warnings/warnings.h"

/* A log as far as it had been written. */
struct moment {
    int64_t started_ns, last_op;
    guint losses;
    enum ending ending;
    bool is_live, is_set;
};

struct memory {
    struct moment counted, checked;
    int64_t ops, sites, arrays;
    struct warnings warnings;
    GHashTable *numbers;   /* of warnings, which keep them as the log grows */
    GHashTable *dismissed; /* numbers */
};

struct memory *memory_new(void);
void memory_free(struct memory *memory);

/* Each does its work again only if the log has changed. */
void memory_count(struct memory *memory, struct log_reader *reader);
void memory_check(struct memory *memory, struct log_reader *reader);

/* From 1. */
guint memory_number(struct memory *memory, const struct warning *warning);
bool memory_is_dismissed(struct memory *memory, const struct warning *warning);
