/*
 * Rows of integers on their way into one table. Private to store/. Starting and ending a statement
 * costs more than the row that it inserts, so they go in many at a time.
 */
#pragma once

#include "store/database.h"

struct batch;

/* `into` is a table and its `columns`, as in "op (id, thread)". A row replaces one of its key. */
struct batch *batch_new(struct database *database, const char *into, int columns);
/* After the database is closed. */
void batch_free(struct batch *batch);

void batch_add(struct batch *batch, struct sql_values row);
void batch_flush(struct batch *batch);
