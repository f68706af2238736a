/*
 * Rows of integers on their way into one table. Private to store/. Starting and ending a statement
 * costs more than the row that it inserts, so they go in many at a time.
 */
#pragma once

#include "store/database.h"

#include <stdbool.h>

struct cell {
    int64_t number;
    bool is_null;
};

struct batch;

/* `into` is a table and its `columns`, as in "op (id, thread)". A row replaces one of its key. */
struct batch *batch_new(struct database *database, const char *into, int columns);
/* After the database is closed. */
void batch_free(struct batch *batch);

void batch_add(struct batch *batch, const struct cell *row);
void batch_flush(struct batch *batch);
