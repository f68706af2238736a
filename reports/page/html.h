/* A comparison as one self-contained page. */
#pragma once

#include "analysis/compare/comparison.h"

#include <stdio.h>

void write_as_html(FILE *stream, const struct comparison *comparison);
