/* The state of an index. Private to store/. */
#pragma once

#include "store/database.h"
#include "store/index.h"

struct log_index {
    struct database database;
    int lock; /* -1 if it only reads */
    int64_t started_ns;
};
