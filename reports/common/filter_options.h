/* The options that choose ops, for every program that takes them. */
#pragma once

#include "analysis/query/filter.h"
#include "reports/common/options.h"

extern const struct option filter_options[];

/* Clear the filter even if these fail. */
bool filter_from_options(GHashTable *given, struct filter *filter, GError **error);
/* From words as a shell would split them: "--iteration 5 --layer 'dense*'". */
bool filter_parse(const char *text, struct filter *filter, GError **error);
