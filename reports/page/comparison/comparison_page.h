/* A comparison as one page. */
#pragma once

#include "analysis/compare/comparison.h"
#include "reports/page/page.h"

void comparison_page_write(FILE *stream, const struct comparison *comparison);
