/* The state of an index. Private to store/. */
#pragma once

#include "store/database.h"
#include "store/sources/index.h"

struct log_index {
    struct database database;
    int lock; /* -1 if it only reads */
    int64_t started_ns;
};

/* Whether the log holds only some of a file's lines, as it does of a jar that nobody named. */
bool source_file_is_partial(struct database *database, int64_t file);
