/* What the recorder says as it ends: what the log holds, what it lacks, and what to run next. */
#pragma once

#include "store/write/writer.h"
#include "user/options.h"

/* Reads the closed log, so that it tells what any reader will find. */
bool closing_summary_print(const struct options *options, const struct log_totals *totals,
                           GError **error);
