#include "tests/unit/sample_log.h"
#include "store/read/open.h"

#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

int folder_enter(void **state)
{
    *state = g_dir_make_tmp("oplog-test-XXXXXX", NULL);
    return *state ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

int folder_remove(void **state)
{
    g_autofree char *folder = *state;
    return chdir("/") || nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const struct process sample_process = {
    .id = 1, .pid = 4711, .host = "box", .command = "java Demo", .release = "M2.1", .jdk = "17"};
const struct thread sample_thread = {
    .id = 1, .process = &sample_process, .tid = 4712, .name = "main"};

struct log_writer *sample_writer(const char *path, const struct log_options *options)
{
    const struct log_options everything = {.keep_values = true, .budget = INT64_MAX};
    struct log_writer *writer = log_writer_create(path, options ?: &everything, NULL);
    assert_non_null(writer);
    log_writer_add_process(writer, &sample_process);
    log_writer_add_thread(writer, &sample_thread);
    return writer;
}

void sample_finish(struct log_writer *writer)
{
    assert_true(log_writer_finish(writer, ENDING_FINISHED, 0, NULL));
    log_writer_free(writer);
}

struct op *sample_op(int64_t id, const char *name)
{
    struct op *op = op_new();
    op->id = id;
    op->thread = &sample_thread;
    op->name = g_intern_string(name);
    op->entry = g_intern_string("execCustomOp2");
    return op;
}

struct array sample_vector(struct log_writer *writer, struct elements elements)
{
    int64_t length = (int64_t)elements.length;
    struct layout layout = {.dtype = elements.dtype,
                            .length = length,
                            .order = 'c',
                            .rank = 1,
                            .shape = {length},
                            .strides = {1}};
    return (struct array){.layout = log_writer_layout(writer, &layout),
                          .content = log_writer_content(writer, &elements)};
}

void sample_add(struct log_writer *writer, int64_t id, struct elements elements)
{
    g_autoptr(Op) op = sample_op(id, "make");
    struct array array = sample_vector(writer, elements);
    op_add_array(op, OUTPUTS, &array);
    log_writer_add_op(writer, op, false);
}

struct log_reader *sample_reader(const char *path)
{
    struct log_reader *reader = log_reader_open(path, NULL);
    assert_non_null(reader);
    log_reader_scan(reader, 0, INT64_MAX);
    return reader;
}

static int append_row(void *rows, int count, char **values, char **names G_GNUC_UNUSED)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(rows, "%s%c", values[i] ?: "", i + 1 < count ? '|' : '\n');
    return 0;
}

char *sample_sql(const char *path, const char *sql)
{
    GString *rows = g_string_new(NULL);
    sqlite3 *database;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    sqlite3_exec(database, sql, append_row, rows, NULL);
    assert_string_equal(sqlite3_errmsg(database), sqlite3_errstr(SQLITE_OK));
    sqlite3_close(database);
    return g_strchomp(g_string_free(rows, FALSE));
}
