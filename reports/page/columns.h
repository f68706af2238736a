/* A page's ops, with a column for each field. */
#pragma once

#include "reports/common/json.h"
#include "store/read/reader.h"

struct listed_run {
    struct log_reader *reader;
    const char *name;
    const GArray *ids; /* of int64_t: the op in each row, or NO_OP */
};

/* "runs", "stacks" and "strings". */
void page_add_columns(struct json *out, const struct listed_run *runs, int count);
