/* One element of a finding's array or argument, as the reports show it. */
#pragma once

#include "analysis/compare/comparison.h"

typedef void element_style(GString *out, const struct elements *elements, size_t index);

/* "[2,0]": the place of a row-major index in the finding's array. */
void element_append_index(GString *out, const struct finding *finding, int64_t index);
/* Its value on one side. The finding's distance must be from values. */
void element_append_value(GString *out, element_style *style, const struct comparison *comparison,
                          const struct finding *finding, int run, int64_t index);
/* "W[3,7] of layer 'middle'", if it lies in a network's flat vector; or NULL. */
char *element_parameter(const struct comparison *comparison, const struct finding *finding,
                        int64_t index);
