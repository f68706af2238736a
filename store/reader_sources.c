/* The reader's source files. */
#include "store/reading.h"

/* A class is interned, and its frames all lie in one file. */
static GHashTable *load_files_by_class(struct database *database)
{
    GHashTable *files = g_hash_table_new(NULL, NULL);
    sqlite3_stmt *row = database_query(
        database, "SELECT class, frame_source.file FROM frame_source JOIN frame ON id = frame", "");
    while (database_row(database, row))
        g_hash_table_insert(files,
                            (gpointer)g_intern_string((const char *)sqlite3_column_text(row, 0)),
                            GSIZE_TO_POINTER(sqlite3_column_int64(row, 1)));
    return files;
}

char *log_reader_source(struct log_reader *reader, const struct frame *frame, int64_t line)
{
    struct database *database = &reader->database;
    if (!reader->source_files)
        reader->source_files = load_files_by_class(database);
    int64_t file =
        (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(reader->source_files, frame->class_name));
    if (!file || frame->line < 0)
        return NULL;
    sqlite3_stmt *row = database_query(
        database, "SELECT text FROM source_line WHERE file = ? AND line = ?", "ii", file, line);
    return database_row(database, row) ? g_strdup((const char *)sqlite3_column_text(row, 0)) : NULL;
}
