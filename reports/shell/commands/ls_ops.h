/* The part of ls that lists single ops. */
#pragma once

#include "analysis/query/filter.h"
#include "reports/shell/command.h"

enum order { BY_ID, BY_TIME, BY_COUNT, BY_NAME };

struct listing {
    struct filter filter;
    enum order order;
    bool reverse, grouped;
    int64_t limit;
};

/* Returns 0 if no op passed the filter. */
int64_t ls_ops(const struct request *request, const struct listing *listing);
