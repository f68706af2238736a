/* The state of a writer. Private to store/. */
#pragma once

#include "store/values.h"
#include "store/write/batch.h"
#include "store/write/budget.h"
#include "store/write/checkpointer.h"
#include "store/write/intern.h"
#include "store/write/page_cache.h"
#include "store/write/writer.h"

enum { CALL_COLUMNS = 8 };

/* The start of SQLite's header, which stays as it is for as long as a log is in WAL mode. */
enum { FIXED_HEADER_BYTES = 24 };

struct written_file {
    char *path; /* as SQLite has it: absolute, and with no links */
    int wal, shm;
    uint8_t header[FIXED_HEADER_BYTES];
    int64_t bytes;  /* when last looked at */
    bool is_closed; /* so that its header may have changed, and its parts gone */
};

struct log_writer {
    struct database database;
    int lock;
    struct written_file file;
    struct checkpointer *checkpointer; /* or NULL */
    struct page_cache *page_cache;     /* or NULL */
    struct log_options options;
    struct log_totals totals;
    struct interned *frames, *names, *argument_lists, *contents;
    GHashTable *layouts, *scopes, *tests;
    struct batch *ops, *operands, *calls;
    struct values_writer values; /* of tiny arrays */
    int64_t tiny_bytes;
    struct spool *spool; /* these two are NULL unless values are kept */
    struct budget *budget;
    GByteArray *key; /* scratch */
};

void log_writer_prepare_rows(struct log_writer *writer);
/* Inserts the rows and values that have been held back. */
void log_writer_flush_rows(struct log_writer *writer);
/* After the database is closed. */
void log_writer_free_rows(struct log_writer *writer);

/* Fills in `file`, once the database is in WAL mode. */
void log_writer_retain_file(struct log_writer *writer);
void log_writer_release_file(struct log_writer *writer);
/* Whether another program has written into the file, or cut it short. */
bool log_writer_is_overwritten(struct log_writer *writer);
/* Removes the writer's own other files, which would be taken for those of any file there. */
void log_writer_remove_parts(const struct log_writer *writer);
/* Copies what was committed to a new file under the log's name or, failing, under another. */
bool log_writer_put_back(struct log_writer *writer, GError **error);
