/* The state of a reader. Private to store/. */
#pragma once

#include "store/database.h"
#include "store/read/reader.h"
#include "store/read/rows.h"
#include "store/values.h"

/* The rows that many ops share, loaded when first needed. */
enum table { THREADS, NAMES, STACKS, LAYOUTS, SCOPES, TESTS, ARGUMENT_LISTS, TABLES };

enum { RECENT_ROWS = 256 };

struct op_name {
    const char *name, *entry;
};

struct log_reader {
    struct database database;
    bool is_old_format;
    struct run run;
    GHashTable *loaded[TABLES]; /* by id */
    struct rows ops, operands;
    GArray *arrays[SIDES]; /* room for those of the op that was read last */
    char *error;           /* of that op */
    sqlite3_stmt *contents;
    int64_t contents_read;
    struct values_reader values;
    struct log_set *log_set; /* NULL unless it reads a folder */
    GHashTable *parts; /* readers of that folder's logs, for their values, by index; or NULL */
    GHashTable *source_files;     /* their ids, by struct frame; NULL until first needed */
    GHashTable *snapshots;        /* arrays of them, by op; NULL until first needed */
    GHashTable *functions;        /* by id; NULL until first needed */
    bool has_calls;               /* known once `functions` is there */
    GHashTable *source_overrides; /* by the address of their frame */
    sqlite3_stmt *indexed_files, *indexed_lines;
    bool (*goes_on)(void *data);
    void *watcher;
    const struct scan *scan; /* the innermost that is under way */
    int64_t surveyed;
    struct recent {
        int64_t id;
        gpointer row;
    } recent[TABLES][RECENT_ROWS]; /* spares most looks into `loaded` */
};

/* Makes `loaded`. */
void log_reader_prepare_shared(struct log_reader *reader);
/* A shared row. NULL, and a failure, if the log lacks it. */
gpointer log_reader_referent(struct log_reader *reader, enum table table, int64_t id);

/* Gives SQLite the functions through which surveys visit. */
void scan_prepare(struct log_reader *reader);

/* For the writer of that log, in its own process. NULL if it cannot be read. */
struct log_reader *log_reader_open_beside(const char *path);
/* One log of a set. It fails if that has been replaced. */
struct log_reader *log_reader_open_member(const struct log_set *log_set, size_t index,
                                          GError **error);

/* Whether the log holds only some of a file's lines, as it does of a jar that nobody named. */
bool source_file_is_partial(struct database *database, int64_t file);
