/* What there is to say about one finding, as lines of a section . */
#pragma once

#include "reports/compare/lines.h"

void finding_lines_add(GArray *lines, const struct comparison *comparison,
                       const struct finding *finding);

/* What a cause has besides the finding of its first occurrence. */
void cause_lines_add(GArray *lines, const struct cause *cause);
