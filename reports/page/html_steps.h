#pragma once

#include "analysis/compare/comparison.h"
#include "reports/common/json.h"

/* "errors", "moved", "runs", "stacks" and "strings": the aligned ops, a column for each field. */
void html_add_steps(struct json *out, const struct comparison *comparison);
