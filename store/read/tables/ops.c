/* The reader's passes over whole ops. */
#include "store/read/reader_internal.h"

static gpointer referent(struct log_reader *reader, enum table table, sqlite3_stmt *row, int column)
{
    sqlite3_value *id = sqlite3_column_value(row, column);
    return sqlite3_value_type(id) == SQLITE_NULL
               ? NULL
               : log_reader_referent(reader, table, sqlite3_value_int64(id));
}

static void advance(struct log_reader *reader, sqlite3_stmt **statement)
{
    if (*statement && !database_row(&reader->database, *statement))
        *statement = NULL;
}

void log_reader_scan(struct log_reader *reader, int64_t first, int64_t last)
{
    reader->ops = database_query(
        &reader->database,
        "SELECT id, thread, name, status, partial, start_ns, duration_ns, cpu_ns, stack, arguments,"
        " rng_root, rng_node, error, wait_ns, scope, iteration, test, gap_ns FROM op"
        " WHERE id BETWEEN ? AND ? ORDER BY id",
        first, last);
    reader->operands = database_query(
        &reader->database,
        "SELECT op, output, layout, content, missing, buffer, buffer_bytes, start, identity"
        " FROM operand"
        " WHERE op BETWEEN ? AND ? ORDER BY op, output, position",
        first, last);
    advance(reader, &reader->operands);
}

static void read_operands(struct log_reader *reader, struct op *op)
{
    int64_t owner;
    for (sqlite3_stmt *row;
         (row = reader->operands) && (owner = sqlite3_column_int64(row, 0)) <= op->id;
         advance(reader, &reader->operands)) {
        struct array array = {
            .layout = referent(reader, LAYOUTS, row, 2),
            .content = sqlite3_column_int64(row, 3),
            .missing = sqlite3_column_int(row, 4),
            .buffer = sqlite3_column_int64(row, 5),
            .buffer_bytes = sqlite3_column_int64(row, 6),
            .start = sqlite3_column_int64(row, 7),
            .identity = sqlite3_column_int64(row, 8),
        };
        if (owner != op->id || array.missing >= MISSING_KINDS ||
            (array.missing ? array.content != 0 : !array.content || !array.layout))
            database_damaged(&reader->database, "an operand");
        op_add_array(op, sqlite3_column_int(row, 1) ? OUTPUTS : INPUTS, &array);
    }
}

struct op *log_reader_next(struct log_reader *reader)
{
    advance(reader, &reader->ops);
    sqlite3_stmt *row = reader->ops;
    if (!row)
        return NULL;
    const struct op_name *name = referent(reader, NAMES, row, 2);
    GArray *arguments = referent(reader, ARGUMENT_LISTS, row, 9);
    g_autoptr(Op) op = op_new();
    *op = (struct op){
        .id = sqlite3_column_int64(row, 0),
        .thread = referent(reader, THREADS, row, 1),
        .name = name ? name->name : NULL,
        .entry = name ? name->entry : NULL,
        .status = sqlite3_column_int(row, 3),
        .partial = sqlite3_column_int(row, 4),
        .start_ns = sqlite3_column_int64(row, 5),
        .duration_ns = database_integer_or(row, 6, NO_TIME),
        .cpu_ns = database_integer_or(row, 7, NO_TIME),
        .wait_ns = database_integer_or(row, 13, NO_TIME),
        .gap_ns = database_integer_or(row, 17, NO_TIME),
        .stack = referent(reader, STACKS, row, 8),
        .scope = referent(reader, SCOPES, row, 14),
        .iteration = database_integer_or(row, 15, NO_ITERATION),
        .test = referent(reader, TESTS, row, 16),
        .arguments = arguments ? g_array_ref(arguments) : NULL,
        .has_rng = sqlite3_column_type(row, 10) != SQLITE_NULL,
        .error = g_strdup((const char *)sqlite3_column_text(row, 12)),
    };
    for (int i = 0; op->has_rng && i < 2; i++)
        op->rng[i] = sqlite3_column_int64(row, 10 + i);
    if (!name || !op->thread || op->status >= OP_STATUSES || op->iteration < NO_ITERATION)
        database_damaged(&reader->database, "an op");
    read_operands(reader, op);
    return reader->database.failure ? NULL : g_steal_pointer(&op);
}

struct op *log_reader_op(struct log_reader *reader, int64_t id)
{
    log_reader_scan(reader, id, id);
    return log_reader_next(reader);
}

int64_t log_reader_last_op(struct log_reader *reader)
{
    sqlite3_stmt *row = database_query(&reader->database, "SELECT max(id) FROM op");
    return database_row(&reader->database, row) ? database_integer_or(row, 0, NO_OP) : NO_OP;
}

bool log_reader_has_tests(struct log_reader *reader)
{
    return database_number(&reader->database, "SELECT EXISTS (SELECT 1 FROM test)");
}
