#pragma once

#include "analysis/compare/comparison.h"
#include "reports/common/json.h"

/* "heat": the blamed array's difference, or why there is none to draw. */
void page_add_heat(struct json *out, const struct comparison *comparison);
