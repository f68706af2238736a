/* The report files of the agent's JsonComparisonReport. */
#pragma once

#include "analysis/compare/comparison.h"

/* Creates the folder if need be, and says on standard error what the reports lack. */
bool differences_write(const char *folder, const struct comparison *comparison, GError **error);
