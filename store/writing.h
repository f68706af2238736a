/* The state of a writer. Private to store/. */
#pragma once

#include "store/batch.h"
#include "store/known.h"
#include "store/sweeper.h"
#include "store/values.h"
#include "store/writer.h"

enum { CALL_COLUMNS = 8 };

struct log_writer {
    struct database database;
    int lock;
    struct sweeper *sweeper; /* or NULL */
    struct log_options options;
    struct log_totals totals;
    struct known *frames, *names, *argument_lists, *contents;
    GHashTable *layouts;
    struct batch *ops, *operands, *calls;
    struct values_writer values;
    int64_t committed_bytes; /* of values */
    GByteArray *key;         /* scratch */
};

void log_writer_prepare_rows(struct log_writer *writer);
/* Inserts the rows and values that have been held back. */
void log_writer_flush_rows(struct log_writer *writer);
/* After the database is closed. */
void log_writer_free_rows(struct log_writer *writer);
