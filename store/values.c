#include "store/values.h"

#include "base/fd.h"
#include "store/log_file.h"

#include <fcntl.h>
#include <string.h>

void values_store_chunk(struct database *database, int64_t chunk, const uint8_t *data, size_t bytes)
{
    database_run(database, "INSERT OR REPLACE INTO chunk VALUES (?, ?)", chunk,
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
            values_store_chunk(database, writer->chunks + 1,
                               piece < CHUNK_BYTES ? writer->last : data, CHUNK_BYTES);
            writer->chunks++;
        }
    }
    return offset;
}

void values_flush(struct values_writer *writer, struct database *database)
{
    if (writer->changed)
        values_store_chunk(database, writer->chunks + 1, writer->last, writer->filled);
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
        g_clear_pointer(&reader->blob, sqlite3_blob_close);
    return reader->blob;
}

static void lock_from(int spool, short type, off_t start)
{
    fcntl(spool, F_OFD_SETLK, &(struct flock){.l_type = type, .l_start = start});
}

int values_open_spool(const char *log)
{
    g_autofree char *real = realpath(log, NULL);
    g_autofree char *path = real ? g_strconcat(real, SPOOL_SUFFIX, NULL) : NULL;
    int spool = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    lock_from(spool, F_RDLCK, 0);
    return spool;
}

void values_reader_start(struct values_reader *reader, struct database *database)
{
    int64_t slots = database_number(database, "SELECT max(slot) + 1 FROM spooled");
    reader->has_spooled_blocks = slots;
    lock_from(reader->spool, F_UNLCK, CLAMP(slots, 0, INT64_MAX / BLOCK_BYTES) * BLOCK_BYTES);
}

/* Where the first of those blocks that is in the spool starts there, or -1. */
static int64_t spool_offset(const struct values_reader *reader, struct database *database,
                            int64_t first, int64_t last)
{
    if (!reader->has_spooled_blocks || last < FIRST_BLOCK)
        return -1;
    sqlite3_stmt *row = database_query(
        database, "SELECT slot FROM spooled WHERE block BETWEEN ? AND ?", first, last);
    int64_t slot = database_row(database, row) ? sqlite3_column_int64(row, 0) : -1;
    sqlite3_reset(row);
    return slot >= 0 && slot < INT64_MAX / BLOCK_BYTES ? slot * BLOCK_BYTES : -1;
}

bool values_are_absent(const struct values_reader *reader, struct database *database,
                       int64_t offset, int64_t bytes)
{
    return reader->spool < 0 &&
           spool_offset(reader, database, offset / BLOCK_BYTES,
                        (int64_t)(((uint64_t)offset + bytes - 1) / BLOCK_BYTES)) >= 0;
}

static bool read_chunks(struct values_reader *reader, struct database *database, int64_t offset,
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

bool values_read(struct values_reader *reader, struct database *database, int64_t offset,
                 uint8_t *to, int64_t bytes)
{
    for (int64_t piece; bytes > 0; to += piece, offset += piece, bytes -= piece) {
        int64_t block = offset / BLOCK_BYTES, at = offset % BLOCK_BYTES;
        int64_t start = spool_offset(reader, database, block, block);
        piece = MIN(bytes, BLOCK_BYTES - at);
        if (start < 0 ? !read_chunks(reader, database, offset, to, piece)
                      : pread(reader->spool, to, piece, start + at) != piece)
            return false;
    }
    return true;
}

void values_reader_close(struct values_reader *reader)
{
    fd_clear(&reader->spool);
    g_clear_pointer(&reader->blob, sqlite3_blob_close);
}
