/* Loading the probes as the options say. */
#pragma once

#include "user/options.h"
#include "user/probes/probes.h"

struct probes *loading_probes(const struct options *options, const GArray *entries, GError **error);
