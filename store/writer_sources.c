/* The writer's source files. */
#include "store/writing.h"

#include <string.h>

/* The frames that belong to the file named ?1 in the package ?2, and have no source yet. */
#define FRAMES_OF_FILE                                                                             \
    " FROM frame WHERE file = ?1 AND id NOT IN (SELECT frame FROM frame_source)"                   \
    " AND rtrim(rtrim(class, replace(class, '.', '')), '.') = ?2"

GHashTable *log_writer_source_names(struct log_writer *writer)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sqlite3_stmt *row = database_query(&writer->database,
                                       "SELECT DISTINCT file FROM frame WHERE file NOT NULL", "");
    while (database_row(&writer->database, row))
        g_hash_table_add(names, g_strdup((const char *)sqlite3_column_text(row, 0)));
    return names;
}

bool log_writer_add_source(struct log_writer *writer, const struct source_file *file)
{
    struct database *database = &writer->database;
    int64_t id = writer->sources + 1;
    database_run(database, "INSERT INTO frame_source SELECT id, ?3" FRAMES_OF_FILE, "tti",
                 file->name, file->package, id);
    if (database->failure || sqlite3_changes(database->handle) == 0)
        return false;
    writer->sources = id;
    g_autofree char *class_name = g_strndup(file->name, strcspn(file->name, "."));
    database_run(database, "INSERT INTO source_file VALUES (?, ?, ?, ?, ?, ?)", "itttti", id,
                 file->path, file->package, file->name, class_name, file->modified_ns);
    /* What follows the last newline is a line only if there is any. */
    for (int64_t i = 0; file->lines[i] && (file->lines[i + 1] || file->lines[i][0]); i++)
        database_run(database, "INSERT INTO source_line VALUES (?, ?, ?)", "iit", id, i + 1,
                     file->lines[i]);
    return true;
}
