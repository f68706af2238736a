/* The reader's arrays: their summaries and their values. */
#include "base/memory.h"
#include "base/units.h"
#include "store/read/reader_internal.h"

#include <string.h>

#define CONTENT_COLUMNS                                                                            \
    "SELECT sketch, bytes, place, nan, inf, min, max, mean, l2, hash, id FROM content"

static bool copy_blob(sqlite3_stmt *row, int column, void *to, size_t size)
{
    const void *blob = sqlite3_column_blob(row, column);
    if (!blob || (size_t)sqlite3_column_bytes(row, column) != size)
        return false;
    memcpy(to, blob, size);
    return true;
}

static bool read_content(struct log_reader *reader, sqlite3_stmt *row, struct content *content)
{
    *content = (struct content){
        .summary = {.nan = sqlite3_column_int64(row, 3),
                    .inf = sqlite3_column_int64(row, 4),
                    .min = sqlite3_column_double(row, 5),
                    .max = sqlite3_column_double(row, 6),
                    .mean = sqlite3_column_double(row, 7),
                    .l2 = sqlite3_column_double(row, 8)},
        .bytes = sqlite3_column_int64(row, 1),
        .offset = sqlite3_column_int64(row, 2),
    };
    if (values_are_absent(&reader->values, &reader->database, content->offset, content->bytes))
        content->offset = 0;
    struct summary *summary = &content->summary;
    summary->has_numbers = copy_blob(row, 0, summary->sketch, sizeof summary->sketch);
    return copy_blob(row, 9, &content->hash, sizeof content->hash);
}

void log_reader_scan_contents(struct log_reader *reader, int64_t first)
{
    reader->contents_read = first - 1;
    reader->contents =
        database_query(&reader->database, CONTENT_COLUMNS " WHERE id >= ? ORDER BY id", first);
}

bool log_reader_next_content(struct log_reader *reader, struct content *content)
{
    struct database *database = &reader->database;
    if (!reader->contents || !database_row(database, reader->contents)) {
        reader->contents = NULL;
        return false;
    }
    if (sqlite3_column_int64(reader->contents, 10) == ++reader->contents_read &&
        read_content(reader, reader->contents, content))
        return true;
    database_damaged(database, "an array's summary");
    return false;
}

bool log_reader_content(struct log_reader *reader, const struct array *array,
                        struct content *content)
{
    if (!array->content)
        return false;
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(database, CONTENT_COLUMNS " WHERE id = ?", array->content);
    if (database_row(database, row) && read_content(reader, row, content))
        return true;
    database_damaged(database, "an array's summary");
    return false;
}

static struct log_reader *part_of(struct log_reader *reader, uint64_t index)
{
    reader->parts =
        reader->parts ?: g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)log_reader_free);
    struct log_reader *part = g_hash_table_lookup(reader->parts, GSIZE_TO_POINTER(index));
    if (part || reader->database.failure || index >= g_strv_length(reader->log_set->logs))
        return part;
    part = log_reader_open_member(reader->log_set, index, &reader->database.failure);
    if (part)
        g_hash_table_insert(reader->parts, GSIZE_TO_POINTER(index), part);
    return part;
}

static bool read_values(struct log_reader *reader, int64_t offset, uint8_t *to, int64_t bytes)
{
    struct log_reader *holder = reader;
    if (reader->log_set && reader->log_set->merged) {
        holder = part_of(reader, (uint64_t)offset >> OFFSET_BITS);
        offset &= (1LL << OFFSET_BITS) - 1;
    }
    bool found = holder && values_read(&holder->values, &holder->database, offset, to, bytes);
    if (holder && !reader->database.failure)
        log_reader_check(holder, &reader->database.failure);
    return found;
}

/* A size that the log does not bear out is damage, and not a want of memory. */
static uint8_t *allocate(struct log_reader *reader, const struct content *content)
{
    int64_t last;
    if (content->bytes < 0 || __builtin_add_overflow(content->offset, content->bytes - 1, &last))
        return NULL;
    uint8_t *data = memory_try(MAX(content->bytes, 1));
    if (!data && read_values(reader, last, &(uint8_t){0}, 1)) {
        g_autofree char *size = units_format_size(content->bytes);
        error_set(&reader->database.failure,
                  OUT_OF_MEMORY " for an array of %s in %s; " OUT_OF_MEMORY_ADVICE, size,
                  reader->database.path);
    }
    return data;
}

/*
 * A spool is not synced with each commit, and a copy of it is not taken at one moment. The logs of
 * a folder are opened again for their values, which a budget may have dropped by then.
 */
static bool may_be_gone(const struct log_reader *reader)
{
    return reader->values.has_spooled_blocks ||
           (reader->parts && reader->run.ending != ENDING_FINISHED &&
            reader->run.ending != ENDING_STOPPED);
}

void *log_reader_elements(struct log_reader *reader, const struct layout *layout,
                          const struct content *content, struct elements *elements)
{
    if (!content->offset)
        return NULL;
    g_autofree uint8_t *data = allocate(reader, content);
    *elements = (struct elements){layout->dtype, layout->length, data, content->bytes};
    if (data && read_values(reader, content->offset, data, content->bytes) &&
        elements_are_sound(elements)) {
        struct hash hash = hash_of(elements);
        if (hash_equal(&hash, &content->hash))
            return g_steal_pointer(&data);
    }
    if (!may_be_gone(reader))
        database_damaged(&reader->database, "the content of an array");
    return NULL;
}

void *log_reader_values(struct log_reader *reader, const struct array *array,
                        struct elements *elements)
{
    struct content content;
    return log_reader_content(reader, array, &content)
               ? log_reader_elements(reader, array->layout, &content, elements)
               : NULL;
}
