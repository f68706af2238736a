#pragma once

#include "analysis/compare/comparison.h"
#include "reports/common/json.h"

/* "blamed": for each run, the finding's op with its arguments and arrays, or null. */
void page_add_operands(struct json *out, const struct comparison *comparison,
                       const struct finding *finding);
