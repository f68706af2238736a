/* Labelled lines about a finding or the runs. */
#pragma once

#include "analysis/compare/comparison.h"

/* Either text may be NULL; equal ones are said once. */
struct line {
    const char *label;
    char *texts[RUNS];
};

/* Of struct line. */
GArray *lines_new(void);
/* These take their texts, and add nothing if there are none. */
void lines_add(GArray *lines, const char *label, char *a, char *b);
void lines_add_once(GArray *lines, const char *label, char *text);
