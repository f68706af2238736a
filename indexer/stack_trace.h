/* A Java stack trace, as people paste it: from a console, a log file or jstack. */
#pragma once

#include "store/model/stack.h"

#include <stdbool.h>

struct stack_trace_line {
    const char *text;
    /* Its class_name is NULL if the line has none. For "... 12 more", the site if that hides it. */
    struct frame frame;
    bool is_site, is_hidden;
};

/* Of struct stack_trace_line, one for each of `lines`. Each exception and thread has its own site.
 */
GArray *stack_trace_parse(char *const *lines, const char *const *skipped_prefixes);
