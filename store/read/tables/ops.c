/* The reader's passes over whole ops. */
#include "store/read/reader_internal.h"

static gpointer referent(struct log_reader *reader, enum table table, const struct row *row,
                         int column)
{
    return row_has(row, column) ? log_reader_referent(reader, table, row->columns[column]) : NULL;
}

void log_reader_scan(struct log_reader *reader, int64_t first, int64_t last)
{
    rows_start(&reader->ops,
               database_query(&reader->database,
                              "SELECT 1 FROM op WHERE id BETWEEN ? AND ? AND take_op(id, thread,"
                              " name, status, partial, start_ns, duration_ns, cpu_ns, stack,"
                              " arguments, rng_root, rng_node, error, wait_ns, scope, iteration,"
                              " test, gap_ns) ORDER BY id",
                              first, last));
    rows_start(&reader->operands,
               database_query(&reader->database,
                              "SELECT 1 FROM operand WHERE op BETWEEN ? AND ? AND take_operand(op,"
                              " output, layout, content, missing, buffer, buffer_bytes, start,"
                              " identity) ORDER BY op, output, position",
                              first, last));
}

static void read_operands(struct log_reader *reader, struct op *op)
{
    for (const struct row *row;
         (row = rows_peek(&reader->operands, &reader->database)) && row->columns[0] <= op->id;
         rows_pass(&reader->operands)) {
        const int64_t *columns = row->columns;
        struct array array = {
            .layout = referent(reader, LAYOUTS, row, 2),
            .content = columns[3],
            .missing = columns[4],
            .buffer = columns[5],
            .buffer_bytes = columns[6],
            .start = columns[7],
            .identity = columns[8],
        };
        if (columns[0] != op->id || array.missing >= MISSING_KINDS ||
            (array.missing ? array.content != 0 : !array.content || !array.layout))
            database_damaged(&reader->database, "an operand");
        op_add_array(op, columns[1] ? OUTPUTS : INPUTS, &array);
    }
}

static char *read_error(struct log_reader *reader, int64_t op)
{
    sqlite3_stmt *row = database_query(&reader->database, "SELECT error FROM op WHERE id = ?", op);
    return database_row(&reader->database, row)
               ? g_strdup((const char *)sqlite3_column_text(row, 0))
               : NULL;
}

struct op *log_reader_next(struct log_reader *reader)
{
    const struct row *row = rows_peek(&reader->ops, &reader->database);
    if (!row)
        return NULL;
    rows_pass(&reader->ops);
    const int64_t *columns = row->columns;
    const struct op_name *name = referent(reader, NAMES, row, 2);
    GArray *arguments = referent(reader, ARGUMENT_LISTS, row, 9);
    g_autoptr(Op) op = g_new(struct op, 1);
    *op = (struct op){
        .id = columns[0],
        .thread = referent(reader, THREADS, row, 1),
        .name = name ? name->name : NULL,
        .entry = name ? name->entry : NULL,
        .status = columns[3],
        .partial = columns[4],
        .start_ns = columns[5],
        .duration_ns = row_integer_or(row, 6, NO_TIME),
        .cpu_ns = row_integer_or(row, 7, NO_TIME),
        .wait_ns = row_integer_or(row, 13, NO_TIME),
        .gap_ns = row_integer_or(row, 17, NO_TIME),
        .stack = referent(reader, STACKS, row, 8),
        .scope = referent(reader, SCOPES, row, 14),
        .iteration = row_integer_or(row, 15, NO_ITERATION),
        .test = referent(reader, TESTS, row, 16),
        .arguments = arguments ? g_array_ref(arguments) : NULL,
        .has_rng = row_has(row, 10),
        .rng = {columns[10], columns[11]},
        .error = row_has(row, 12) ? read_error(reader, columns[0]) : NULL,
    };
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
