/* Small logs for tests, in a folder that lasts for one test. */
#pragma once

#include "store/read/reader.h"
#include "store/write/writer.h"
#include "tests/unit/check.h"

/* A test that runs in an empty folder of its own. */
#define folder_test(test) cmocka_unit_test_setup_teardown(test, folder_enter, folder_remove)
int folder_enter(void **state);
int folder_remove(void **state);

/* The elements of a C array, or of a list of values of one C type. */
#define ELEMENTS_OF(name, array)                                                                   \
    ((struct elements){dtype_named(name), G_N_ELEMENTS(array), (const uint8_t *)(array),           \
                       sizeof(array)})
#define ELEMENTS(name, type, ...) ELEMENTS_OF(name, ((type[]){__VA_ARGS__}))

extern const struct process sample_process;
extern const struct thread sample_thread;

/* A writer with the sample process and thread. NULL options keep every value. */
struct log_writer *sample_writer(const char *path, const struct log_options *options);
/* Ends the run as finished, and frees the writer. */
void sample_finish(struct log_writer *writer);

/* A successful custom op on the sample thread, with no arrays yet. */
struct op *sample_op(int64_t id, const char *name);
/* Stores the elements as a vector. */
struct array sample_vector(struct log_writer *writer, struct elements elements);
/* Adds an op "make" whose one output is that vector. */
void sample_add(struct log_writer *writer, int64_t id, struct elements elements);

/* A reader at the start of a pass over all ops. */
struct log_reader *sample_reader(const char *path);
/* Runs SQL in plain SQLite. Returns the rows as sqlite3 prints them, without the last newline. */
char *sample_sql(const char *path, const char *sql);
