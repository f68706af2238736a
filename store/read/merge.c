#include "store/read/merge.h"

#include "store/read/reader_internal.h"

#include <stdlib.h>

static const char copy_part[] =
#include "store/read/merge.sql.inc"
    ;

static const char prepare[] =
    "CREATE TEMP TABLE parts (number, name, first_place, started_ns, ending, exit_status);"
    "CREATE TEMP TABLE begun (part, old, ns, step);"
    "CREATE TEMP TABLE ids (part, old, new, PRIMARY KEY (part, old)) WITHOUT ROWID";

/* An op's time is no earlier than that of any before it, so a log's own order holds. */
static const char note_ops[] =
    "INSERT INTO temp.begun SELECT ?, id, started_ns + max(start_ns) OVER so_far,"
    " id - lag(id, 1, -1) OVER so_far FROM part.run, part.op WINDOW so_far AS (ORDER BY id)";

static const char number_ops[] =
    "INSERT INTO temp.ids SELECT part, old, sum(step) OVER (ORDER BY ns, part, old) - 1"
    " FROM temp.begun;"
    "INSERT INTO main.run SELECT min(started_ns),"
    " CASE WHEN max(ending IS NULL) THEN NULL WHEN max(ending = 'failed') THEN 'failed'"
    "      WHEN max(ending = 'stopped') THEN 'stopped' ELSE 'finished' END,"
    " max(exit_status) FROM temp.parts";

static void note_part(struct database *database, int64_t number, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_utf8_make_valid(base, -1);
    database_run(database,
                 "INSERT INTO temp.parts SELECT ?, ?, ?, started_ns, ending, exit_status"
                 " FROM part.run LIMIT 1",
                 number, name, number << OFFSET_BITS);
    database_run(database, note_ops, number);
}

static void add_part(struct database *database, int64_t number, G_GNUC_UNUSED const char *path)
{
    database_run(database, "CREATE TEMP TABLE this AS SELECT * FROM temp.parts WHERE number = ?",
                 number);
    database_script(database, copy_part);
    database_script(database, "DROP TABLE temp.this");
}

static void copy_rows(struct database *to, struct database *from, const char *table)
{
    g_autofree char *select = g_strconcat("SELECT * FROM ", table, NULL);
    sqlite3_stmt *row = database_query(from, g_intern_string(select));
    int columns = sqlite3_column_count(row);
    g_autoptr(GString) insert = g_string_new(NULL);
    g_string_printf(insert, "INSERT INTO %s VALUES (?", table);
    for (int i = 1; i < columns; i++)
        g_string_append(insert, ", ?");
    const char *sql = g_intern_string(g_string_append_c(insert, ')')->str);
    for (sqlite3_stmt *copy; database_row(from, row) && (copy = database_query(to, sql));) {
        for (int i = 0; i < columns; i++)
            sqlite3_bind_value(copy, i + 1, sqlite3_column_value(row, i));
        database_row(to, copy);
    }
}

/* Keeps the state that a reader sees, but for the values. */
static bool copy_state(struct log_reader *reader, const char *path, GError **error)
{
    struct database copy = {0};
    database_open(&copy, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    database_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    database_script(&copy, log_schema);
    sqlite3_stmt *table = database_query(
        &copy, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'chunk'");
    while (database_row(&copy, table))
        copy_rows(&copy, &reader->database, database_text(table, 0));
    database_script(&copy, "COMMIT");
    bool copied = log_reader_check(reader, error) && database_check(&copy, error);
    database_close(&copy);
    return copied;
}

/*
 * The file to attach. A log is read twice, so one that may change meanwhile is copied once. So is
 * one of an old format, which only its reader presents as new.
 */
static char *settled_file(const struct log_set *log_set, struct log_reader *reader, int64_t number,
                          GError **error)
{
    g_autofree char *copy = g_strdup_printf("%s/%" G_GINT64_FORMAT, log_set->scratch.path, number);
    bool is_there = g_file_test(copy, G_FILE_TEST_EXISTS);
    if (!is_there && !reader->database.file->is_in_wal_mode && !reader->is_old_format)
        return g_strdup(log_set->logs[number]);
    return is_there || copy_state(reader, copy, error) ? g_steal_pointer(&copy) : NULL;
}

/* Meanwhile the database goes by the part's name, so that an error names that. */
static void with_each(struct database *database, const struct log_set *log_set,
                      void (*work)(struct database *database, int64_t number, const char *path))
{
    char *own_path = database->path;
    for (int64_t number = 0; log_set->logs[number] && !database->failure; number++) {
        g_autoptr(LogReader) reader = log_reader_open_member(log_set, number, &database->failure);
        g_autofree char *file =
            reader ? settled_file(log_set, reader, number, &database->failure) : NULL;
        g_autofree char *real = file ? realpath(file, NULL) : NULL;
        g_autofree char *escaped = g_uri_escape_string(real ?: "", "/", FALSE);
        g_autofree char *uri = g_strconcat("file:", escaped, "?mode=ro", NULL);
        database->path = log_set->logs[number];
        database_run(database, "ATTACH ? AS part", uri);
        database_script(database, "BEGIN");
        work(database, number, log_set->logs[number]);
        database_script(database, "COMMIT; DETACH part");
    }
    database->path = own_path;
}

bool merge_logs(const struct log_set *log_set, GError **error)
{
    struct database database = {0};
    database_open(&database, log_set->merged,
                  SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI);
    g_autofree char *pragmas =
        g_strdup_printf("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                        "PRAGMA cell_size_check = ON; PRAGMA cache_size = -65536;"
                        "PRAGMA application_id = %d; PRAGMA user_version = %d",
                        LOG_APPLICATION_ID, LOG_FORMAT);
    database_script(&database, pragmas);
    database_script(&database, log_schema);
    database_script(&database, prepare);
    with_each(&database, log_set, note_part);
    database_script(&database, number_ops);
    with_each(&database, log_set, add_part);
    bool merged = database_check(&database, error);
    database_close(&database);
    return merged;
}
