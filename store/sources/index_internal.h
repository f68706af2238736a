/* The state of an index. Private to store/. */
#pragma once

#include "store/database.h"
#include "store/sources/index.h"

struct log_index {
    struct database database;
    int lock; /* -1 if it only reads */
    int64_t started_ns;
};

/* For the writer of that log. The index has failed unless the log `is_in_place`. */
struct log_index *log_index_open_beside(const char *path, bool is_in_place, int64_t started_ns);
