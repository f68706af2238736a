/* The reader's source files. */
#include "store/read/reader_internal.h"

static GHashTable *load_files_by_frame(struct database *database)
{
    GHashTable *files = g_hash_table_new_full(frame_hash, frame_equal, g_free, NULL);
    sqlite3_stmt *row =
        database_query(database, "SELECT frame_source.file, class, method, frame.file, line"
                                 " FROM frame_source JOIN frame ON id = frame");
    while (database_row(database, row)) {
        struct frame frame = database_frame(row, 1);
        g_hash_table_insert(files, g_memdup2(&frame, sizeof frame),
                            GSIZE_TO_POINTER(sqlite3_column_int64(row, 0)));
    }
    return files;
}

void log_reader_override_source(struct log_reader *reader, const struct frame *frame,
                                const char *text)
{
    g_hash_table_insert(reader->source_overrides, (gpointer)frame, g_strdup(text));
}

static int64_t file_of(struct log_reader *reader, const struct frame *frame)
{
    if (!reader->source_files)
        reader->source_files = load_files_by_frame(&reader->database);
    return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(reader->source_files, frame));
}

const char *log_reader_source_path(struct log_reader *reader, const struct frame *frame)
{
    int64_t file = file_of(reader, frame);
    sqlite3_stmt *row =
        database_query(&reader->database, "SELECT path FROM source_file WHERE id = ?", file);
    return database_row(&reader->database, row) ? database_interned(row, 0) : NULL;
}

GPtrArray *log_reader_source_paths(struct log_reader *reader)
{
    GPtrArray *paths = g_ptr_array_new();
    sqlite3_stmt *row =
        database_query(&reader->database, "SELECT path FROM source_file ORDER BY path");
    while (database_row(&reader->database, row))
        g_ptr_array_add(paths, (gpointer)database_interned(row, 0));
    return paths;
}

bool log_reader_source_is_partial(struct log_reader *reader, const char *path)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(database, "SELECT id FROM source_file WHERE path = ?", path);
    return database_row(database, row) &&
           source_file_is_partial(database, sqlite3_column_int64(row, 0));
}

static void numbered_line_clear(gpointer line)
{
    g_free(((struct numbered_line *)line)->text);
}

GArray *log_reader_source_lines(struct log_reader *reader, const char *path)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct numbered_line));
    g_array_set_clear_func(lines, numbered_line_clear);
    sqlite3_stmt *row =
        database_query(&reader->database,
                       "SELECT line, text FROM source_line JOIN source_file ON id = file"
                       " WHERE path = ? ORDER BY line",
                       path);
    while (database_row(&reader->database, row)) {
        struct numbered_line line = {sqlite3_column_int64(row, 0), g_strdup(database_text(row, 1))};
        g_array_append_val(lines, line);
    }
    return lines;
}

char *log_reader_source(struct log_reader *reader, const struct frame *frame, int64_t line)
{
    const char *lent = g_hash_table_lookup(reader->source_overrides, frame);
    if (lent)
        return line == frame->line ? g_strdup(lent) : NULL;
    struct database *database = &reader->database;
    int64_t file = file_of(reader, frame);
    if (!file || frame->line < 0)
        return NULL;
    sqlite3_stmt *row = database_query(
        database, "SELECT text FROM source_line WHERE file = ? AND line = ?", file, line);
    return database_row(database, row) ? g_strdup(database_text(row, 0)) : NULL;
}

char *log_reader_bare_source(struct log_reader *reader, const struct frame *frame, int64_t line)
{
    char *text = log_reader_source(reader, frame, line);
    return text ? g_strstrip(g_strdelimit(text, "\t", ' ')) : NULL;
}

/* Two statements, so that only the files are sorted and not their lines. */
bool log_reader_next_source(struct log_reader *reader, struct source_line *line)
{
    struct database *database = &reader->database;
    if (!reader->indexed_files)
        reader->indexed_files = database_query(
            database,
            "SELECT id, package, class, path, datetime(modified_ns / 1000000000, 'unixepoch')"
            " FROM source_file ORDER BY package, class, path");
    sqlite3_stmt *file = reader->indexed_files;
    while (!reader->indexed_lines || !database_row(database, reader->indexed_lines)) {
        reader->indexed_lines = NULL;
        if (!database_row(database, file))
            return false;
        reader->indexed_lines = database_query(
            database, "SELECT line, text FROM source_line WHERE file = ? ORDER BY line",
            sqlite3_column_int64(file, 0));
    }
    *line = (struct source_line){
        .package = database_text(file, 1),
        .class_name = database_text(file, 2),
        .path = database_text(file, 3),
        .modified = database_text(file, 4),
        .number = sqlite3_column_int64(reader->indexed_lines, 0),
        .text = database_text(reader->indexed_lines, 1),
    };
    return true;
}

/*
 * Either its numbers have a gap, or its lines do not add up to its size, even with a CRLF after
 * each and a byte order mark.
 */
bool source_file_is_partial(struct database *database, int64_t file)
{
    sqlite3_stmt *row = database_query(
        database,
        "SELECT count(line) < max(line) OR total(length(CAST(text AS BLOB)) + 2) + 3 < bytes"
        " FROM source_file LEFT JOIN source_line ON file = id WHERE id = ? AND instr(path, '!/')",
        file);
    bool partial = database_row(database, row) && sqlite3_column_int(row, 0);
    sqlite3_reset(row);
    return partial;
}
