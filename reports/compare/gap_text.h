#pragma once

#include "analysis/compare/data_gap.h"

/* A sentence that says what could not be compared. */
char *gap_text(const struct data_gap *gap);
