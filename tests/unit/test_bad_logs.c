/* Damaged, foreign and newer files give an error, and never a crash or a wrong value. */
#include "store/read/open.h"
#include "store/sources/index.h"
#include "tests/unit/sample_log.h"

#include <sys/stat.h>
#include <unistd.h>

static const char path[] = "log.db";
static const float values[] = {1, 2, 3, 4};

static void write_log(void)
{
    struct log_writer *writer = sample_writer(path, NULL);
    g_autoptr(Op) op = sample_op(0, "add");
    struct array array = sample_vector(writer, ELEMENTS_OF("float32", values));
    op_add_array(op, INPUTS, &array);
    op_add_argument(op, "t", &ELEMENTS("float64", double, 0.5));
    log_writer_add_op(writer, op, false);
    sample_finish(writer);
}

/* Reads all of a log. Returns the error, if there is one. */
static GError *read_log(const char *name)
{
    GError *error = NULL;
    g_autoptr(LogReader) reader = log_reader_open(name, &error);
    if (!reader)
        return error;
    log_reader_scan(reader, 0, INT64_MAX);
    for (struct op *op; (op = log_reader_next(reader)); op_free(op)) {
        for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
            struct elements elements;
            g_autofree void *data = log_reader_values(reader, &op->arrays[INPUTS][i], &elements);
            if (data)
                assert_memory_equal(data, values, sizeof values);
        }
    }
    log_reader_check(reader, &error);
    return error;
}

static void assert_refused(const char *name, const char *reason)
{
    GError *error = read_log(name);
    assert_error(error, reason);
}

TEST(other_files_are_not_logs)
{
    assert_true(
        g_file_set_contents("text", "This is no database, but a line of text.\n", -1, NULL));
    assert_true(g_file_set_contents("empty", "", 0, NULL));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    g_free(sample_sql("foreign", "PRAGMA user_version = 1; CREATE TABLE op (id)"));
    const char *const names[] = {"text", "empty", "pipe", "foreign", "."};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_refused(names[i], "is not an oplog log");
    assert_refused("absent", "cannot read the log absent: No such file");
}

TEST(a_newer_format_asks_for_an_upgrade)
{
    write_log();
    g_free(sample_sql(path, "PRAGMA user_version = 999"));
    assert_refused(path, "has format 999");
    assert_refused(path, "upgrade oplog");
}

TEST(a_truncated_log_is_damaged)
{
    write_log();
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(truncate(path, status.st_size / 2), 0);
    assert_refused(path, "damaged or cut short");
}

TEST(rows_that_make_no_sense_are_named)
{
    const struct {
        const char *sql, *reason;
    } cases[] = {
        {"DELETE FROM run", "(the run"},
        {"DELETE FROM process", "(a thread"},
        {"DELETE FROM op_name", "(an op's name"},
        {"UPDATE op SET stack = 9", "(a stack"},
        {"UPDATE op SET status = 4", "(an op makes"},
        {"UPDATE op SET status = -1", "(an op makes"},
        {"UPDATE argument SET data = x'010203'", "(an argument list"},
        {"UPDATE argument SET dtype = 'utf8'", "(an argument list"},
        {"UPDATE operand SET missing = 99, content = NULL", "(an operand"},
        {"UPDATE operand SET layout = NULL", "(an operand"},
        {"UPDATE layout SET dtype = 'float128'", "(an array's layout"},
        {"UPDATE layout SET shape = '[5]'", "(an array's layout"},
        {"UPDATE layout SET shape = '[-2,-2]', strides = '[1,1]'", "(an array's layout"},
        {"UPDATE layout SET shape = '[4611686018427387905,4]', strides = '[1,1]'",
         "(an array's layout"},
        {"UPDATE layout SET strides = '[]'", "(an array's layout"},
        {"UPDATE layout SET shape = '[' || replace(hex(zeroblob(40)), '00', '1,') || '4]'",
         "(an array's layout"},
        {"UPDATE content SET hash = x'00'", "(an array's summary"},
        {"UPDATE content SET bytes = -1", "(the content"},
        {"UPDATE content SET bytes = 8", "(the content"},
        {"UPDATE content SET bytes = 1 << 60", "(the content"},
        {"UPDATE layout SET dtype = 'float64'", "(the content"},
        {"UPDATE chunk SET data = zeroblob(16)", "(the content"},
        {"DELETE FROM chunk", "(the content"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_log();
        assert_null(read_log(path));
        g_free(sample_sql(path, cases[i].sql));
        assert_refused(path, cases[i].reason);
    }
}

TEST(a_view_cannot_stand_in_for_a_table)
{
    write_log();
    g_free(sample_sql(path, "DROP TABLE environment; CREATE VIEW environment (process, name, value)"
                            " AS SELECT 1, 'a', 'b'"));
    assert_refused(path, "view");
}

TEST(a_schema_that_holds_code_is_refused)
{
    const struct {
        const char *sql, *reason;
    } cases[] = {
        {"ALTER TABLE run DROP ending; ALTER TABLE run ADD ending AS (hex(zeroblob(1e9)))",
         "has a generated column (run)"},
        {"ALTER TABLE run ADD more AS (1); CREATE TABLE pragma_table_xinfo (name, hidden)",
         "has a generated column (run)"},
        {"DROP TABLE loss; CREATE VIRTUAL TABLE loss USING fts5(kind, message, count, op)",
         "has a virtual table (loss)"},
        {"CREATE INDEX costly ON source_line (hex(zeroblob(line)))",
         "has an index on an expression (costly)"},
        {"CREATE INDEX costly ON source_line (line) WHERE hex(zeroblob(line))",
         "has a partial index (source_line)"},
        {"ALTER TABLE run ADD more AS (1); PRAGMA writable_schema = ON;"
         "UPDATE sqlite_master SET type = 'view' WHERE name = 'run'",
         "is damaged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        unlink(path);
        write_log();
        g_free(sample_sql(path, cases[i].sql));
        assert_refused(path, cases[i].reason);
    }
}

TEST(a_users_own_index_and_table_are_welcome)
{
    write_log();
    g_free(sample_sql(path, "CREATE INDEX mine ON op (name); CREATE TABLE notes (text); ANALYZE"));
    assert_null(read_log(path));
}

TEST(changing_a_log_runs_no_trigger_and_no_check)
{
    write_log();
    g_free(sample_sql(path,
                      "DROP TABLE source_forgotten; CREATE TABLE source_forgotten (path CHECK (0));"
                      "CREATE TRIGGER trap BEFORE INSERT ON source_forgotten"
                      " BEGIN DELETE FROM op; END"));
    struct log_index *index = log_index_open(path, INDEX_WRITE, NULL);
    assert_non_null(index);
    log_index_forget(index, "/a", true);
    assert_true(log_index_finish(index, NULL));
    log_index_free(index);
    assert_text(sample_sql(path, "SELECT path, count(*) FROM source_forgotten, op"), "/a|1");
}

TEST(a_pipe_beside_a_log_is_not_waited_for)
{
    write_log();
    assert_int_equal(mkfifo("log.db-journal", 0600), 0);
    assert_refused(path, "log.db-journal is not a regular file");
}

/* SQLite fills a page from its end, so that is where a small table's rows are. */
TEST(flipped_bytes_never_give_wrong_values)
{
    enum { PAGE = 16384, TAIL = 60, STEP = 3 };
    write_log();
    g_autofree char *file = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &file, &size, NULL));
    int refused = 0;
    for (gsize end = 2 * PAGE; end <= size; end += PAGE) {
        for (gsize at = end - TAIL; at < end; at += STEP) {
            file[at] ^= 0x55;
            assert_true(
                g_file_set_contents_full(path, file, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
            file[at] ^= 0x55;
            g_autoptr(GError) error = read_log(path);
            refused += error != NULL;
        }
    }
    assert_int_not_equal(refused, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(other_files_are_not_logs),
        folder_test(a_newer_format_asks_for_an_upgrade),
        folder_test(a_truncated_log_is_damaged),
        folder_test(rows_that_make_no_sense_are_named),
        folder_test(a_view_cannot_stand_in_for_a_table),
        folder_test(a_schema_that_holds_code_is_refused),
        folder_test(a_users_own_index_and_table_are_welcome),
        folder_test(changing_a_log_runs_no_trigger_and_no_check),
        folder_test(a_pipe_beside_a_log_is_not_waited_for),
        folder_test(flipped_bytes_never_give_wrong_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
