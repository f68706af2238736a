/* The ways to print a comparison. The page is in reports/page/comparison/comparison_page.h. */
#pragma once

#include "analysis/compare/comparison.h"

#include <stdio.h>

void print_as_text(const struct comparison *comparison);
void print_as_json(const struct comparison *comparison);
void write_as_junit(FILE *stream, const struct comparison *comparison);
/* The file that it was given with --accept, if any, and entries for the causes that remain. */
void write_as_accept_file(FILE *stream, const struct comparison *comparison);
