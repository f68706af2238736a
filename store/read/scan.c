/*
 * A visitor is called from an SQL function in the WHERE clause, which costs half of what it does to
 * return a row. The one row that such a statement returns is the one at which to stop.
 */
#include "store/read/scan.h"

#include "store/read/reader_internal.h"

struct scan {
    op_header_visitor *visit_op;
    operand_visitor *visit_operand;
    void *data;
};

struct op_header op_header_of(const struct op *op)
{
    return (struct op_header){op->id,     op->name,        op->thread, op->stack,
                              op->status, op->duration_ns, op->scope,  op->iteration,
                              op->test,   op->start_ns,    op->gap_ns};
}

static gpointer referent(struct log_reader *reader, enum table table, sqlite3_value *id)
{
    return log_reader_referent(reader, table, sqlite3_value_int64(id));
}

static bool is_null(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_NULL;
}

/* NULL, and an error, if the call is from a user's own SQL. */
static struct log_reader *surveyor(sqlite3_context *context)
{
    struct log_reader *reader = sqlite3_user_data(context);
    if (!reader->scan)
        sqlite3_result_error(context, "that function is oplog's own", -1);
    return reader->scan ? reader : NULL;
}

static void visit_op(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    struct log_reader *reader = surveyor(context);
    if (!reader)
        return;
    const struct op_name *name = referent(reader, NAMES, values[1]);
    struct op_header op = {
        .id = reader->surveyed = sqlite3_value_int64(values[0]),
        .name = name ? name->name : NULL,
        .thread = referent(reader, THREADS, values[2]),
        .status = sqlite3_value_int(values[3]),
        .duration_ns = is_null(values[4]) ? NO_TIME : sqlite3_value_int64(values[4]),
        .stack = is_null(values[5]) ? NULL : referent(reader, STACKS, values[5]),
        .scope = is_null(values[6]) ? NULL : referent(reader, SCOPES, values[6]),
        .iteration = is_null(values[7]) ? NO_ITERATION : sqlite3_value_int64(values[7]),
        .test = is_null(values[8]) ? NULL : referent(reader, TESTS, values[8]),
        .start_ns = sqlite3_value_int64(values[9]),
        .gap_ns = is_null(values[10]) ? NO_TIME : sqlite3_value_int64(values[10]),
    };
    if (op.status >= OP_STATUSES || op.iteration < NO_ITERATION)
        database_damaged(&reader->database, "an op");
    const struct scan *scan = reader->scan;
    sqlite3_result_int(context, reader->database.failure || !scan->visit_op(&op, scan->data));
}

static void visit_operand(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct log_reader *reader = surveyor(context);
    if (!reader)
        return;
    if (is_null(values[1])) {
        sqlite3_result_int(context, false);
        return;
    }
    struct array array = {.layout = referent(reader, LAYOUTS, values[1])};
    if (count > 2)
        array.buffer = sqlite3_value_int64(values[2]);
    if (count > 3) {
        array.buffer_bytes = sqlite3_value_int64(values[3]);
        array.start = sqlite3_value_int64(values[4]);
        array.content = sqlite3_value_int64(values[5]);
        array.missing = sqlite3_value_int(values[6]);
    }
    int64_t op = reader->surveyed = sqlite3_value_int64(values[0]);
    const struct scan *scan = reader->scan;
    sqlite3_result_int(context,
                       reader->database.failure || !scan->visit_operand(op, &array, scan->data));
}

void scan_prepare(struct log_reader *reader)
{
    const int flags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
    sqlite3 *handle = reader->database.handle;
    sqlite3_create_function(handle, "visit_op", -1, flags, reader, visit_op, NULL, NULL);
    sqlite3_create_function(handle, "visit_operand", -1, flags, reader, visit_operand, NULL, NULL);
}

static void run(struct log_reader *reader, const char *sql, int64_t first, int64_t last,
                const struct scan *scan)
{
    const struct scan *outer = reader->scan;
    reader->scan = scan;
    sqlite3_stmt *statement = database_query(&reader->database, sql, first, last);
    database_row(&reader->database, statement);
    sqlite3_reset(statement);
    reader->scan = outer;
}

#define OPS "SELECT 1 FROM op WHERE id BETWEEN ? AND ? AND "
#define VISIT_OP                                                                                   \
    "visit_op(id, name, thread, status, duration_ns, stack, scope, iteration, test, start_ns,"     \
    " gap_ns) ORDER BY id"

void scan_ops(struct log_reader *reader, int64_t first, int64_t last, op_header_visitor *visit,
              void *data)
{
    run(reader, OPS VISIT_OP, first, last, &(struct scan){.visit_op = visit, .data = data});
}

void scan_troubled_ops(struct log_reader *reader, op_header_visitor *visit, void *data)
{
    run(reader, OPS "status AND " VISIT_OP, 0, INT64_MAX,
        &(struct scan){.visit_op = visit, .data = data});
}

void scan_operands(struct log_reader *reader, enum operand_scan kind, int64_t first, int64_t last,
                   operand_visitor *visit, void *data)
{
#define OPERANDS(test, columns, order)                                                             \
    ("SELECT 1 FROM operand WHERE op BETWEEN ? AND ? AND " test "visit_operand(op, layout" columns \
     ") ORDER BY op" order)
    static const char *const statements[] = {
        [SCAN_LAYOUTS] = OPERANDS("", "", ""),
        [SCAN_WRITES_BACKWARD] = OPERANDS("output AND ", ", buffer + start", " DESC"),
        [SCAN_ARRAYS] = OPERANDS("", ", buffer, buffer_bytes, start, content, missing", ""),
        [SCAN_RESULTS_BACKWARD] =
            OPERANDS("output AND ", ", buffer, buffer_bytes, start, content, missing", " DESC"),
    };
    run(reader, statements[kind], first, last,
        &(struct scan){.visit_operand = visit, .data = data});
}

bool scan_operand(struct log_reader *reader, int64_t op, enum side side, unsigned position,
                  struct array *array, struct summary *summary)
{
    sqlite3_stmt *row = database_query(
        &reader->database,
        "SELECT layout, content, buffer, start, nan, inf, min, max, mean, l2 FROM operand"
        " LEFT JOIN content ON content.id = content"
        " WHERE op = ? AND output = ? AND position = ? AND layout NOT NULL",
        op, side, position);
    if (!database_row(&reader->database, row))
        return false;
    *array = (struct array){.layout = referent(reader, LAYOUTS, sqlite3_column_value(row, 0)),
                            .content = sqlite3_column_int64(row, 1),
                            .buffer = sqlite3_column_int64(row, 2),
                            .start = sqlite3_column_int64(row, 3)};
    *summary = (struct summary){.nan = sqlite3_column_int64(row, 4),
                                .inf = sqlite3_column_int64(row, 5),
                                .has_numbers = sqlite3_column_type(row, 6) != SQLITE_NULL,
                                .min = sqlite3_column_double(row, 6),
                                .max = sqlite3_column_double(row, 7),
                                .mean = sqlite3_column_double(row, 8),
                                .l2 = sqlite3_column_double(row, 9)};
    return array->layout;
}

void scan_nonfinite_contents(struct log_reader *reader, int64_t first, int64_t last,
                             GHashTable *ids)
{
    sqlite3_stmt *row = database_query(
        &reader->database, "SELECT id FROM content WHERE id BETWEEN ? AND ? AND (nan OR inf)",
        first, last);
    while (database_row(&reader->database, row))
        g_hash_table_add(ids, GSIZE_TO_POINTER(sqlite3_column_int64(row, 0)));
}

int64_t scan_next_op(struct log_reader *reader, int64_t first)
{
    sqlite3_stmt *row = database_query(
        &reader->database, "SELECT id FROM op WHERE id >= ? ORDER BY id LIMIT 1", first);
    return database_row(&reader->database, row) ? sqlite3_column_int64(row, 0) : NO_OP;
}

int64_t scan_position(const struct log_reader *reader)
{
    return reader->surveyed;
}

int64_t scan_count_arrays(struct log_reader *reader, int64_t *contents)
{
    sqlite3_stmt *row = database_query(
        &reader->database, "SELECT (SELECT count(*) FROM operand), (SELECT max(id) FROM content)");
    bool found = database_row(&reader->database, row);
    *contents = found ? sqlite3_column_int64(row, 1) : 0;
    return found ? sqlite3_column_int64(row, 0) : 0;
}

GPtrArray *scan_words(struct log_reader *reader, enum words words)
{
    static const char *const statements[] = {
        [WORDS_OP_NAMES] = "SELECT DISTINCT name FROM op_name ORDER BY 1",
        [WORDS_CLASSES] = "SELECT DISTINCT class FROM frame WHERE class NOT NULL ORDER BY 1",
        [WORDS_FILES] = ("SELECT file FROM frame WHERE file NOT NULL"
                         " UNION SELECT name FROM source_file ORDER BY 1"),
        [WORDS_THREADS] = "SELECT DISTINCT name FROM thread ORDER BY 1",
        [WORDS_DTYPES] = "SELECT DISTINCT dtype FROM layout ORDER BY 1",
        [WORDS_LAYERS] = "SELECT DISTINCT layer FROM scope WHERE layer NOT NULL ORDER BY 1",
        [WORDS_VARIABLES] =
            "SELECT DISTINCT variable FROM scope WHERE variable NOT NULL ORDER BY 1",
        [WORDS_TESTS] = "SELECT DISTINCT name FROM test ORDER BY 1",
    };
    GPtrArray *found = g_ptr_array_new();
    sqlite3_stmt *row = database_query(&reader->database, statements[words]);
    while (database_row(&reader->database, row))
        g_ptr_array_add(found, (gpointer)database_interned(row, 0));
    return found;
}
