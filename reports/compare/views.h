/* The ways to print a comparison. */
#pragma once

#include "analysis/compare.h"

void print_as_text(const struct comparison *comparison);
void print_as_json(const struct comparison *comparison);
