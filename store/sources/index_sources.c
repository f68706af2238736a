/* The index's roots, files and lines. */
#include "store/read/reader_internal.h"
#include "store/sources/index_internal.h"

#include <string.h>

#define SELECT_FILES "SELECT id, path, package, name, declares, modified_ns, bytes FROM source_file"

GArray *log_index_roots(struct log_index *index)
{
    GArray *roots = g_array_new(FALSE, FALSE, sizeof(struct source_root));
    sqlite3_stmt *row = database_query(
        &index->database,
        "SELECT path, whole, ifnull(uid, ?1), ifnull(gid, ?1) FROM source_root ORDER BY path",
        NO_USER);
    while (database_row(&index->database, row)) {
        struct source_root root = {database_interned(row, 0), sqlite3_column_int(row, 1),
                                   sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)};
        g_array_append_val(roots, root);
    }
    return roots;
}

void log_index_add_root(struct log_index *index, const struct source_root *root)
{
    database_run(&index->database,
                 "INSERT INTO source_root VALUES (?1, ?2, ?3, ?4)"
                 " ON CONFLICT DO UPDATE SET whole = ?2, uid = ?3, gid = ?4 WHERE ?2 >= whole",
                 root->path, root->whole, sql_count(root->uid), sql_count(root->gid));
}

void log_index_remove_root(struct log_index *index, const char *path)
{
    database_run(&index->database, "DELETE FROM source_root WHERE path = ?", path);
}

GPtrArray *log_index_forgotten(struct log_index *index)
{
    GPtrArray *paths = g_ptr_array_new();
    sqlite3_stmt *row = database_query(&index->database, "SELECT path FROM source_forgotten");
    while (database_row(&index->database, row))
        g_ptr_array_add(paths, (gpointer)database_interned(row, 0));
    return paths;
}

void log_index_forget(struct log_index *index, const char *path, bool forgotten)
{
    database_run(&index->database,
                 forgotten ? "INSERT OR IGNORE INTO source_forgotten VALUES (?)"
                           : "DELETE FROM source_forgotten WHERE path = ?",
                 path);
}

static GArray *load_files(struct database *database, sqlite3_stmt *row)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct source_file));
    while (database_row(database, row)) {
        struct source_file file = {
            .id = sqlite3_column_int64(row, 0),
            .path = database_interned(row, 1),
            .package = database_interned(row, 2),
            .name = database_interned(row, 3),
            .declares = database_interned(row, 4),
            .modified_ns = sqlite3_column_int64(row, 5),
            .bytes = sqlite3_column_int64(row, 6),
        };
        g_array_append_val(files, file);
    }
    return files;
}

GArray *log_index_files(struct log_index *index)
{
    return load_files(&index->database, database_query(&index->database, SELECT_FILES));
}

GArray *log_index_files_named(struct log_index *index, const char *name)
{
    struct database *database = &index->database;
    return load_files(database,
                      database_query(database, SELECT_FILES " WHERE name = ? ORDER BY path", name));
}

void log_index_add_file(struct log_index *index, const struct source_file *file,
                        const GPtrArray *lines)
{
    struct database *database = &index->database;
    g_autofree char *class_name = g_strndup(file->name, strcspn(file->name, "."));
    database_run(database, "INSERT INTO source_file VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", file->path,
                 file->package, file->name, class_name, file->modified_ns, file->bytes,
                 file->declares);
    int64_t id = sqlite3_last_insert_rowid(database->handle);
    for (int64_t i = 0; i < lines->len; i++)
        if (lines->pdata[i])
            database_run(database, "INSERT INTO source_line VALUES (?, ?, ?)", id, i + 1,
                         (const char *)lines->pdata[i]);
}

void log_index_remove_file(struct log_index *index, int64_t file)
{
    database_run(&index->database, "DELETE FROM source_line WHERE file = ?", file);
    database_run(&index->database, "DELETE FROM source_file WHERE id = ?", file);
}

bool log_index_is_partial(struct log_index *index, int64_t file)
{
    return source_file_is_partial(&index->database, file);
}

char *log_index_line(struct log_index *index, int64_t file, int64_t line)
{
    sqlite3_stmt *row = database_query(
        &index->database, "SELECT text FROM source_line WHERE file = ? AND line = ?", file, line);
    return database_row(&index->database, row) ? g_strdup(database_text(row, 0)) : NULL;
}

bool log_index_mentions(struct log_index *index, int64_t file, int64_t last, const char *word)
{
    sqlite3_stmt *row = database_query(&index->database,
                                       "SELECT 1 FROM source_line WHERE file = ?1 AND line <= ?2"
                                       " AND ' ' || text || ' ' GLOB '*' || ?4 || ?3 || ?4 || '*'",
                                       file, last, word, "[^A-Za-z0-9_]");
    return database_row(&index->database, row);
}
