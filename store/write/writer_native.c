/* What is known of native code: traced calls, and snapshots of stacks. */
#include "store/write/writer_internal.h"

void log_writer_add_function(struct log_writer *writer, const struct function *function)
{
    database_run(&writer->database, "INSERT INTO function VALUES (?, ?, ?)", function->id,
                 function->name, function->library);
}

void log_writer_add_call(struct log_writer *writer, const struct traced_call *call)
{
    batch_add(writer->calls,
              SQL_VALUES(call->op, call->worker, call->position, call->depth, call->function->id,
                         call->start_ns, sql_count(call->duration_ns), call->inferred));
}

void log_writer_add_snapshot(struct log_writer *writer, const struct snapshot *snapshot)
{
    if (snapshot->kind == SNAPSHOT_HANG)
        log_writer_note_trouble(writer, KEPT_HANG, snapshot->op);
    struct database *database = &writer->database;
    database_run(database, "INSERT INTO snapshot VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 snapshot_kind_name(snapshot->kind), snapshot->process, sql_count(snapshot->op),
                 snapshot->at_ns, snapshot->tid, snapshot->is_worker, snapshot->state,
                 snapshot->signal,
                 sql_integer_if(snapshot->has_address, (int64_t)snapshot->address), snapshot->cut);
    int64_t id = sqlite3_last_insert_rowid(database->handle);
    for (guint depth = 0; depth < snapshot->frames->len; depth++) {
        const struct snapshot_frame *frame =
            &g_array_index(snapshot->frames, struct snapshot_frame, depth);
        database_run(database, "INSERT INTO snapshot_frame VALUES (?, ?, ?, ?, ?)", id, depth,
                     frame->function, frame->library, frame->address);
    }
}

bool log_writer_has_snapshot(struct log_writer *writer, int64_t op)
{
    sqlite3_stmt *row =
        database_query(&writer->database, "SELECT 1 FROM snapshot WHERE op = ?", op);
    bool found = database_row(&writer->database, row);
    sqlite3_reset(row);
    return found;
}
