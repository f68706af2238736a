/* The native calls of one op, as a tree. */
#pragma once

#include "reports/common/json.h"
#include "store/read/reader.h"

struct traced_tree {
    bool verbose; /* whole names, and every repeat */
    int64_t depth, most_rows;
};

/* Changes the array, which is from log_reader_calls(). Returns how many rows it left out. */
int64_t traced_tree_print(GArray *calls, const struct traced_tree *tree);
/* The member "calls": a list of trees. */
void traced_tree_add(struct json *out, const GArray *calls, int64_t depth);
