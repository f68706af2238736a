/* The reader's traced calls. */
#include "store/read/reader_internal.h"

/* Seventy years. Times within it can be added and subtracted. */
#define LATEST_NS (INT64_MAX / 4)

static const struct function *function_of(struct log_reader *reader, int64_t id)
{
    struct function *function = g_hash_table_lookup(reader->functions, GSIZE_TO_POINTER(id));
    if (function)
        return function;
    sqlite3_stmt *row =
        database_query(&reader->database, "SELECT name, library FROM function WHERE id = ?", id);
    if (!database_row(&reader->database, row))
        return NULL;
    function = g_new(struct function, 1);
    *function = (struct function){id, database_interned(row, 0), database_interned(row, 1)};
    sqlite3_reset(row);
    g_hash_table_insert(reader->functions, GSIZE_TO_POINTER(id), function);
    return function;
}

static bool is_sound(const struct traced_call *call, const struct traced_call *before)
{
    int deepest = before && before->worker == call->worker ? before->depth + 1 : 0;
    return call->function && call->depth >= 0 && call->depth <= MIN(deepest, DEEPEST_CALL) &&
           call->start_ns >= 0 && call->start_ns <= LATEST_NS && call->duration_ns >= NO_TIME &&
           call->duration_ns <= LATEST_NS;
}

GArray *log_reader_calls(struct log_reader *reader, int64_t op)
{
    struct database *database = &reader->database;
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct traced_call));
    if (!reader->functions) {
        reader->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        reader->has_calls = log_reader_op_with_calls(reader, 0) != NO_OP;
    }
    if (!reader->has_calls)
        return calls;
    sqlite3_stmt *row =
        database_query(database,
                       "SELECT worker, position, depth, function, start_ns,"
                       " coalesce(duration_ns, -1), inferred FROM call WHERE op = ? ORDER BY 1, 2",
                       op);
    while (database_row(database, row)) {
        struct traced_call call = {op,
                                   sqlite3_column_int64(row, 0),
                                   sqlite3_column_int64(row, 1),
                                   sqlite3_column_int(row, 2),
                                   function_of(reader, sqlite3_column_int64(row, 3)),
                                   sqlite3_column_int64(row, 4),
                                   sqlite3_column_int64(row, 5),
                                   sqlite3_column_int(row, 6)};
        if (!is_sound(&call,
                      calls->len ? (struct traced_call *)calls->data + calls->len - 1 : NULL)) {
            database_damaged(database, "a traced call");
            return g_array_set_size(calls, 0);
        }
        g_array_append_val(calls, call);
    }
    return calls;
}

int64_t log_reader_op_with_calls(struct log_reader *reader, int64_t first)
{
    sqlite3_stmt *row = database_query(
        &reader->database, "SELECT op FROM call WHERE op >= ? ORDER BY op LIMIT 1", first);
    int64_t op = database_row(&reader->database, row) ? sqlite3_column_int64(row, 0) : NO_OP;
    sqlite3_reset(row);
    return op >= first && op < INT64_MAX ? op : NO_OP;
}
