#include "store/values.h"

#include <string.h>

static void store_chunk(const struct values_writer *writer, struct database *database,
                        const uint8_t *data, size_t bytes)
{
    database_run(database, "INSERT OR REPLACE INTO chunk VALUES (?, ?)", writer->chunks + 1,
                 sql_blob(data, bytes));
}

int64_t values_append(struct values_writer *writer, struct database *database, const uint8_t *data,
                      size_t bytes)
{
    int64_t offset = (writer->chunks + 1) * CHUNK_BYTES + (int64_t)writer->filled;
    for (size_t piece; bytes; data += piece, bytes -= piece) {
        piece = MIN(bytes, CHUNK_BYTES - writer->filled);
        if (piece < CHUNK_BYTES)
            memcpy(writer->last + writer->filled, data, piece);
        writer->filled = (writer->filled + piece) % CHUNK_BYTES;
        writer->changed = writer->filled;
        if (writer->filled == 0) {
            store_chunk(writer, database, piece < CHUNK_BYTES ? writer->last : data, CHUNK_BYTES);
            writer->chunks++;
        }
    }
    return offset;
}

void values_flush(struct values_writer *writer, struct database *database)
{
    if (writer->changed)
        store_chunk(writer, database, writer->last, writer->filled);
    writer->changed = false;
}

/* What is not there is for the caller to put into words. */
static bool succeeded(struct database *database, int status)
{
    if (status == SQLITE_NOMEM || status == SQLITE_IOERR)
        database_failed(database);
    return status == SQLITE_OK;
}

/* A blob handle skips the query engine, and reads straight into place. */
static bool open_chunk(struct values_reader *reader, struct database *database, int64_t chunk)
{
    if (reader->blob && reader->chunk == chunk)
        return true;
    reader->chunk = chunk;
    int status = reader->blob ? sqlite3_blob_reopen(reader->blob, chunk)
                              : sqlite3_blob_open(database->handle, "main", "chunk", "data", chunk,
                                                  0, &reader->blob);
    if (!succeeded(database, status))
        values_reader_close(reader);
    return reader->blob;
}

bool values_read(struct values_reader *reader, struct database *database, int64_t offset,
                 uint8_t *to, int64_t bytes)
{
    int64_t chunk = offset / CHUNK_BYTES, at = offset % CHUNK_BYTES;
    for (int64_t piece; bytes > 0; to += piece, bytes -= piece, chunk++, at = 0) {
        piece = MIN(bytes, CHUNK_BYTES - at);
        if (database->failure || !open_chunk(reader, database, chunk) ||
            !succeeded(database, sqlite3_blob_read(reader->blob, to, (int)piece, (int)at)))
            return false;
    }
    return true;
}

void values_reader_close(struct values_reader *reader)
{
    g_clear_pointer(&reader->blob, sqlite3_blob_close);
}
