/* The state of a writer. Private to store/. */
#pragma once

#include "store/database.h"
#include "store/known.h"
#include "store/writer.h"

struct log_writer {
    struct database database;
    int lock;
    struct log_options options;
    struct log_totals totals;
    struct known *frames, *names, *argument_lists, *contents;
    GHashTable *layouts;
    int64_t chunks;
    GByteArray *key; /* scratch */
};
