#include "store/merge.h"

#include "store/database.h"

#include <stdlib.h>

static const char copy_part[] =
#include "store/merge.sql.inc"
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
                 "iti", number, name, number << PLACE_BITS);
    database_run(database, note_ops, "i", number);
}

static void add_part(struct database *database, int64_t number, G_GNUC_UNUSED const char *path)
{
    database_run(database, "CREATE TEMP TABLE this AS SELECT * FROM temp.parts WHERE number = ?",
                 "i", number);
    database_script(database, copy_part);
    database_script(database, "DROP TABLE temp.this");
}

/* Meanwhile the database goes by the part's name, so that an error names that. */
static void with_each(struct database *database, char *const *paths,
                      void (*work)(struct database *database, int64_t number, const char *path))
{
    char *own_path = database->path;
    for (int64_t number = 0; paths[number]; number++) {
        g_autofree char *real = realpath(database->path = paths[number], NULL);
        g_autofree char *escaped = g_uri_escape_string(real ?: "", "/", FALSE);
        g_autofree char *uri = g_strconcat("file:", escaped, "?mode=ro", NULL);
        database_run(database, "ATTACH ? AS part", "t", uri);
        database_script(database, "BEGIN");
        work(database, number, paths[number]);
        database_script(database, "COMMIT; DETACH part");
    }
    database->path = own_path;
}

bool merge_logs(char *const *paths, const char *into, GError **error)
{
    struct database database = {0};
    database_open(&database, into, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI);
    g_autofree char *pragmas =
        g_strdup_printf("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                        "PRAGMA cell_size_check = ON; PRAGMA cache_size = -65536;"
                        "PRAGMA application_id = %d; PRAGMA user_version = %d",
                        LOG_APPLICATION_ID, LOG_FORMAT);
    database_script(&database, pragmas);
    database_script(&database, log_schema);
    database_script(&database, prepare);
    with_each(&database, paths, note_part);
    database_script(&database, number_ops);
    with_each(&database, paths, add_part);
    bool merged = database_check(&database, error);
    database_close(&database);
    return merged;
}
