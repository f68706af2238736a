/* An array in nested brackets, as NumPy's print() shows it. */
#pragma once

#include "reports/shell/slice.h"

/* Of more than 1,000 elements it shows only the edges, unless it is to be `whole`. */
void grid_print(const struct slice *slice, bool whole);
