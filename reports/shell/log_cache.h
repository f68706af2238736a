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

struct memo {
    struct moment counted, checked;
    int64_t ops, sites, arrays;
    struct warnings warnings;
    GHashTable *numbers;   /* of warnings, which keep them as the log grows */
    GHashTable *dismissed; /* numbers */
};

struct memo *memo_new(void);
void memo_free(struct memo *memo);

/* Each does its work again only if the log has changed. */
void memo_count(struct memo *memo, struct log_reader *reader);
void memo_check(struct memo *memo, struct log_reader *reader);

/* From 1. */
guint memo_number(struct memo *memo, const struct warning *warning);
bool memo_is_dismissed(struct memo *memo, const struct warning *warning);
