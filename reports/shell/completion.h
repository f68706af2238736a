/* What the word before the cursor could become. */
#pragma once

#include "reports/shell/session.h"

struct completion {
    char *typed;      /* that word so far, without quotes */
    GPtrArray *words; /* sorted. One that ends in '/' or '.' wants more after it */
};

/* `line` is the text before the cursor. No word has a control character. */
struct completion completion_find(struct session *session, const char *line);

void completion_clear(struct completion *completion);
typedef struct completion Completion;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Completion, completion_clear)
