/* The reader's passes over whole ops. */
#include "store/read/reader_internal.h"

static gpointer referent(struct log_reader *reader, enum table table, const struct row *row,
                         int column)
{
    return row_has(row, column) ? log_reader_referent(reader, table, row->columns[column]) : NULL;
}

/* A table's last column comes first, so that SQLite decodes a row's header in one go. */
// clang-format off
enum { GAP, ID, THREAD, NAME, STATUS, PARTIAL, START, DURATION, CPU, WAIT, STACK, ARGUMENTS,
       RNG_ROOT, RNG_NODE, ERROR, SCOPE, ITERATION, TEST };
enum { IDENTITY, OP, OUTPUT, LAYOUT, CONTENT, MISSING, BUFFER, BUFFER_BYTES, FIRST_BYTE };
// clang-format on

void log_reader_scan(struct log_reader *reader, int64_t first, int64_t last)
{
    rows_start(&reader->ops,
               database_query(&reader->database,
                              "SELECT 1 FROM op WHERE id BETWEEN ? AND ? AND take_op(gap_ns, id,"
                              " thread, name, status, partial, start_ns, duration_ns, cpu_ns,"
                              " wait_ns, stack, arguments, rng_root, rng_node, error, scope,"
                              " iteration, test) ORDER BY id",
                              first, last));
    rows_start(&reader->operands,
               database_query(&reader->database,
                              "SELECT 1 FROM operand WHERE op BETWEEN ? AND ? AND"
                              " take_operand(identity, op, output, layout, content, missing,"
                              " buffer, buffer_bytes, start) ORDER BY op, output, position",
                              first, last));
}

static void read_operands(struct log_reader *reader, struct op *op)
{
    for (const struct row *row;
         (row = rows_peek(&reader->operands, &reader->database)) && row->columns[OP] <= op->id;
         rows_pass(&reader->operands)) {
        const int64_t *columns = row->columns;
        struct array array = {
            .layout = referent(reader, LAYOUTS, row, LAYOUT),
            .content = columns[CONTENT],
            .missing = columns[MISSING],
            .buffer = columns[BUFFER],
            .buffer_bytes = columns[BUFFER_BYTES],
            .start = columns[FIRST_BYTE],
            .identity = columns[IDENTITY],
        };
        if (columns[OP] != op->id || array.missing >= MISSING_KINDS ||
            (array.missing ? array.content != 0 : !array.content || !array.layout))
            database_damaged(&reader->database, "an operand");
        enum side side = columns[OUTPUT] ? OUTPUTS : INPUTS;
        GArray *arrays = reader->arrays[side];
        if (op->counts[side] == arrays->len)
            g_array_set_size(arrays, arrays->len + 1);
        op->arrays[side] = (struct array *)arrays->data;
        op->arrays[side][op->counts[side]++] = array;
    }
}

static char *read_error(struct log_reader *reader, int64_t op)
{
    sqlite3_stmt *row = database_query(&reader->database, "SELECT error FROM op WHERE id = ?", op);
    return database_row(&reader->database, row)
               ? g_strdup((const char *)sqlite3_column_text(row, 0))
               : NULL;
}

bool log_reader_borrow_next(struct log_reader *reader, struct op *op)
{
    const struct row *row = rows_peek(&reader->ops, &reader->database);
    if (!row)
        return false;
    rows_pass(&reader->ops);
    const int64_t *columns = row->columns;
    const struct op_name *name = referent(reader, NAMES, row, NAME);
    g_clear_pointer(&reader->error, g_free);
    *op = (struct op){
        .id = columns[ID],
        .thread = referent(reader, THREADS, row, THREAD),
        .name = name ? name->name : NULL,
        .entry = name ? name->entry : NULL,
        .status = columns[STATUS],
        .partial = columns[PARTIAL],
        .start_ns = columns[START],
        .duration_ns = row_integer_or(row, DURATION, NO_TIME),
        .cpu_ns = row_integer_or(row, CPU, NO_TIME),
        .wait_ns = row_integer_or(row, WAIT, NO_TIME),
        .gap_ns = row_integer_or(row, GAP, NO_TIME),
        .stack = referent(reader, STACKS, row, STACK),
        .scope = referent(reader, SCOPES, row, SCOPE),
        .iteration = row_integer_or(row, ITERATION, NO_ITERATION),
        .test = referent(reader, TESTS, row, TEST),
        .arguments = referent(reader, ARGUMENT_LISTS, row, ARGUMENTS),
        .has_rng = row_has(row, RNG_ROOT),
        .rng = {columns[RNG_ROOT], columns[RNG_NODE]},
    };
    if (row_has(row, ERROR))
        op->error = reader->error = read_error(reader, op->id);
    if (!name || !op->thread || op->status >= OP_STATUSES || op->iteration < NO_ITERATION)
        database_damaged(&reader->database, "an op");
    read_operands(reader, op);
    return !reader->database.failure;
}

struct op *log_reader_next(struct log_reader *reader)
{
    struct op op;
    if (!log_reader_borrow_next(reader, &op))
        return NULL;
    for (enum side side = INPUTS; side < SIDES; side++)
        op.arrays[side] = g_memdup2(op.arrays[side], op.counts[side] * sizeof(struct array));
    op.arguments = op.arguments ? g_array_ref(op.arguments) : NULL;
    op.error = g_strdup(op.error);
    return g_memdup2(&op, sizeof op);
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
