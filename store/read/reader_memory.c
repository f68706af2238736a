#include "store/read/reader_memory.h"

#include "store/read/reader_internal.h"

/* Far more than any machine has, and little enough to be added up. */
#define MOST_BYTES (1LL << 46)

static gpointer referent(struct log_reader *reader, enum table table, sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL
               ? NULL
               : log_reader_referent(reader, table, sqlite3_column_int64(row, column));
}

static int index_of(const char *const *names, int count, const char *name)
{
    while (count > 0 && !g_str_equal(names[count - 1], name))
        count--;
    return count - 1;
}

void log_reader_allocations(struct log_reader *reader, allocation_visitor *visit, void *data)
{
    struct database *database = &reader->database;
    sqlite3_stmt *row =
        database_query(database, "SELECT thread, kind, bytes, at_ns, freed_ns, op, stack,"
                                 " scope, iteration FROM allocation ORDER BY id");
    while (database_row(database, row)) {
        int kind = index_of(allocation_kind_names, ALLOCATION_KINDS, database_text(row, 1));
        struct allocation allocation = {referent(reader, THREADS, row, 0),
                                        kind,
                                        sqlite3_column_int64(row, 2),
                                        sqlite3_column_int64(row, 3),
                                        database_integer_or(row, 4, NEVER_FREED),
                                        sqlite3_column_int64(row, 5),
                                        referent(reader, STACKS, row, 6),
                                        referent(reader, SCOPES, row, 7),
                                        database_integer_or(row, 8, NO_ITERATION)};
        if (!allocation.thread || kind < 0 || allocation.bytes < 0 ||
            allocation.bytes > MOST_BYTES || allocation.at_ns < 0 || allocation.freed_ns < 0 ||
            allocation.op < 0)
            database_damaged(database, "an allocation");
        if (database->failure || !visit(&allocation, data))
            break;
    }
    sqlite3_reset(row);
}

GArray *log_reader_memory_samples(struct log_reader *reader, const struct process *process)
{
    struct database *database = &reader->database;
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(struct memory_sample));
    sqlite3_stmt *row = database_query(
        database, "SELECT at_ns, kind, bytes FROM memory_sample WHERE process = ? ORDER BY at_ns",
        process->id);
    while (database_row(database, row)) {
        int kind = index_of(sample_kind_names, SAMPLE_KINDS, database_text(row, 1));
        struct memory_sample sample = {process, sqlite3_column_int64(row, 0), kind,
                                       sqlite3_column_int64(row, 2)};
        if (kind < 0 || sample.at_ns < 0 || sample.bytes < 0)
            database_damaged(database, "a sample of memory");
        else
            g_array_append_val(samples, sample);
    }
    return samples;
}

bool log_reader_next_references(struct log_reader *reader, int64_t first, struct references *found)
{
    sqlite3_stmt *row = database_query(&reader->database,
                                       "SELECT op, output, position, added FROM reference WHERE op "
                                       "= (SELECT min(op) FROM reference"
                                       " WHERE op >= ?) ORDER BY output DESC, position",
                                       first);
    if (!database_row(&reader->database, row))
        return false;
    *found = (struct references){sqlite3_column_int64(row, 0),
                                 sqlite3_column_int(row, 1) ? OUTPUTS : INPUTS,
                                 sqlite3_column_int(row, 2), sqlite3_column_int64(row, 3)};
    return found->op >= first;
}

GArray *log_reader_next_stale(struct log_reader *reader, int64_t first)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct stale));
    sqlite3_stmt *row = database_query(
        &reader->database,
        "SELECT op, output, position, reused, made_stack, ended_stack, copied FROM stale"
        " WHERE op = (SELECT min(op) FROM stale WHERE op >= ?) ORDER BY output, position",
        first);
    while (database_row(&reader->database, row)) {
        struct stale stale = {
            sqlite3_column_int64(row, 0),     sqlite3_column_int(row, 1) ? OUTPUTS : INPUTS,
            sqlite3_column_int(row, 2),       sqlite3_column_int(row, 3),
            referent(reader, STACKS, row, 4), referent(reader, STACKS, row, 5),
            sqlite3_column_int(row, 6)};
        if (stale.op >= first)
            g_array_append_val(all, stale);
    }
    return all->len ? g_steal_pointer(&all) : NULL;
}

const struct stack *log_reader_stack(struct log_reader *reader, int64_t id)
{
    return log_reader_referent(reader, STACKS, id);
}
