/* The spread of a slice's numbers, in the bins that numpy.histogram() makes of the finite ones. */
#pragma once

#include "reports/common/json.h"
#include "reports/shell/slice.h"

enum { MOST_BINS = 1000 };

/* Adds members to `json`, or prints if that is NULL. */
void histogram_show(const struct slice *slice, int bins, struct json *json);
