/*
 * Going through two runs part by part, and through each part a window at a time: load, align, judge
 * what is settled, and let go of it. A window grows only while its ops find no partners in it.
 */
#pragma once

#include "analysis/compare/comparison.h"

/* Fills in the comparison's judgement, tests and overview. */
void windows_compare(struct comparison *comparison, const struct comparison_options *options);
