/* The options with which a command chooses ops. */
#pragma once

#include "reports/common/filter_options.h"
#include "reports/shell/command.h"

/* Clear the filter even if this fails. */
bool filters_parse(const struct request *request, struct filter *filter, GError **error);
bool filters_given(const struct request *request);
/* Whether some op of the log passes. */
bool filters_pass_any(const struct filter *filter, struct log_reader *reader);
