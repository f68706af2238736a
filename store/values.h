/*
 * The elements of all kept arrays, end to end, in the table `chunk`. Private to store/.
 *
 * A chunk just fills a page of the largest size. A row for each array would waste up to a third of
 * the file, and a larger row makes SQLite walk a chain of pages to reach its middle.
 *
 * Tiny arrays go there at once, from the first chunk on. Larger ones go into blocks of chunks, from
 * FIRST_BLOCK on, which lie in FILE-spool until they are packed.
 */
#pragma once

#include "store/database.h"

enum { CHUNK_BYTES = 65280, VALUES_PAGE_BYTES = 65536 };
enum { BLOCK_CHUNKS = 16, BLOCK_BYTES = BLOCK_CHUNKS * CHUNK_BYTES };
enum { FIRST_BLOCK = 1 << 20, NO_BLOCK = -1 };

void values_store_chunk(struct database *database, int64_t chunk, const uint8_t *data,
                        size_t bytes);

struct values_writer {
    int64_t chunks; /* that are full */
    size_t filled;
    bool changed;
    uint8_t last[CHUNK_BYTES];
};

/* Returns their offset, which is never 0. */
int64_t values_append(struct values_writer *writer, struct database *database, const uint8_t *data,
                      size_t bytes);
/* Stores the last chunk as it is so far. */
void values_flush(struct values_writer *writer, struct database *database);

struct values_reader {
    sqlite3_blob *blob;
    int64_t chunk; /* that it is open on */
    int spool;     /* or -1 */
    bool has_spooled_blocks;
};

/*
 * Opens a log's spool, and keeps the writer from reusing any of it. Do that before the transaction
 * begins in which the log is read. Returns -1 if there is none.
 */
int values_open_spool(const char *log);
/* Once it has begun, and the reader has that descriptor. */
void values_reader_start(struct values_reader *reader, struct database *database);
/* Whether some of them are in a spool that is not there. */
bool values_are_absent(const struct values_reader *reader, struct database *database,
                       int64_t offset, int64_t bytes);
/* False if they are not all there. */
bool values_read(struct values_reader *reader, struct database *database, int64_t offset,
                 uint8_t *to, int64_t bytes);
void values_reader_close(struct values_reader *reader);
