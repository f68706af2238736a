/* One run as one page. */
#pragma once

#include "analysis/query/filter.h"

#include <stdio.h>

/*
 * The filter chooses the ops that are listed and timed; the rest is about the whole run. `gaps` are
 * sentences that say what the log lacks. It writes nothing if the reader fails.
 */
void run_page_write(FILE *stream, struct log_reader *reader, const struct filter *filter,
                    const GPtrArray *gaps);
