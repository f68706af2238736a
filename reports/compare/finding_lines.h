/* What there is to say about one finding, as lines of a section (reports/compare/wording.h). */
#pragma once

#include "reports/compare/wording.h"

void finding_lines_add(GArray *lines, const struct comparison *comparison,
                       const struct finding *finding);

/* These take their texts, and add nothing if there are none. */
void lines_add(GArray *lines, const char *label, char *a, char *b);
void lines_add_once(GArray *lines, const char *label, char *text);
/* What a cause has besides the finding of its first occurrence. */
void cause_lines_add(GArray *lines, const struct cause *cause);
