/* The reader's snapshots. */
#include "store/read/reader_internal.h"

static struct snapshot *load(struct database *database, sqlite3_stmt *row)
{
    struct snapshot *snapshot = snapshot_new(&(struct snapshot){
        .process = sqlite3_column_int64(row, 2),
        .op = sqlite3_column_int64(row, 3),
        .at_ns = sqlite3_column_int64(row, 4),
        .tid = sqlite3_column_int64(row, 5),
        .is_worker = sqlite3_column_int(row, 6),
        .state = database_interned_or_null(row, 7),
        .signal = database_interned_or_null(row, 8),
        .has_address = sqlite3_column_type(row, 9) != SQLITE_NULL,
        .address = sqlite3_column_int64(row, 9),
        .cut = database_interned_or_null(row, 10),
    });
    while (snapshot->kind < SNAPSHOT_ASKED &&
           !g_str_equal(database_text(row, 1), snapshot_kind_name(snapshot->kind)))
        snapshot->kind++;
    sqlite3_stmt *frames = database_query(
        database,
        "SELECT function, library, address FROM snapshot_frame WHERE snapshot = ? ORDER BY depth",
        sqlite3_column_int64(row, 0));
    while (database_row(database, frames)) {
        struct snapshot_frame frame = {database_interned_or_null(frames, 0),
                                       database_interned_or_null(frames, 1),
                                       sqlite3_column_int64(frames, 2)};
        g_array_append_val(snapshot->frames, frame);
    }
    return snapshot;
}

static GHashTable *load_by_op(struct database *database)
{
    GHashTable *lists = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    sqlite3_stmt *row =
        database_query(database, "SELECT id, kind, process, coalesce(op, -1), at_ns, tid,"
                                 " worker, state, signal, address, cut FROM snapshot"
                                 " ORDER BY id");
    while (database_row(database, row)) {
        struct snapshot *snapshot = load(database, row);
        GPtrArray *list = g_hash_table_lookup(lists, GSIZE_TO_POINTER(snapshot->op));
        if (!list) {
            list = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
            g_hash_table_insert(lists, GSIZE_TO_POINTER(snapshot->op), list);
        }
        g_ptr_array_add(list, snapshot);
    }
    return lists;
}

static GHashTable *lists_of(struct log_reader *reader)
{
    return reader->snapshots = reader->snapshots ?: load_by_op(&reader->database);
}

const GPtrArray *log_reader_snapshots(struct log_reader *reader, int64_t op)
{
    return g_hash_table_lookup(lists_of(reader), GSIZE_TO_POINTER(op));
}

GList *log_reader_snapshot_lists(struct log_reader *reader)
{
    return g_hash_table_get_values(lists_of(reader));
}
