/* A comparison as one self-contained page. */
#pragma once

#include "analysis/compare/comparison.h"

#include <stdio.h>

void write_as_html(FILE *stream, const struct comparison *comparison);

/* A longer comparison is thinned out to between half this many rows and all of them. */
enum { HTML_ROWS = 120000 };
