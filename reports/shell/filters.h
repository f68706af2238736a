/* The options with which a command chooses ops. */
#pragma once

#include "analysis/query/filter.h"
#include "reports/shell/command.h"

extern const struct option filter_options[];

/* The filter borrows from the request. Clear it even if this fails. */
bool filters_parse(const struct request *request, struct filter *filter, GError **error);
bool filters_given(const struct request *request);
/* Whether some op of the log passes. */
bool filters_pass_any(const struct filter *filter, struct log_reader *reader);
void filters_add_line_range(struct filter *filter, const struct line_range *line_range);
