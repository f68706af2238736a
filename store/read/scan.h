/*
 * Fast passes over a whole log, which read only the few columns that a question needs. A log has no
 * index but its ops' ids, so that recording stays cheap and ends at once.
 *
 * A visitor returns false to end the pass. It may use the reader, and may start a scan of another
 * kind, but not of its own.
 */
#pragma once

#include "store/read/reader.h"

/* An op without its arguments and arrays. */
struct op_header {
    int64_t id;
    const char *name;
    const struct thread *thread;
    const struct stack *stack; /* NULL if lost */
    enum op_status status;
    int64_t duration_ns;       /* or NO_TIME */
    const struct scope *scope; /* NULL if none */
    int64_t iteration;         /* or NO_ITERATION */
    const struct test *test;   /* NULL if none */
    int64_t start_ns, gap_ns;
};

struct op_header op_header_of(const struct op *op);

typedef bool op_header_visitor(const struct op_header *op, void *data);

/* The ops with ids from `first` to `last`, in order. */
void scan_ops(struct log_reader *reader, int64_t first, int64_t last, op_header_visitor *visit,
              void *data);
/* All ops whose status is not OP_OK. */
void scan_troubled_ops(struct log_reader *reader, op_header_visitor *visit, void *data);

/* What is filled in of each array. An address alone is given as `buffer`, with a `start` of 0. */
enum operand_scan {
    SCAN_LAYOUTS,
    SCAN_WRITES_BACKWARD,  /* and addresses; of outputs alone, and from `last` down */
    SCAN_ARRAYS,           /* everything */
    SCAN_RESULTS_BACKWARD, /* the same; of outputs alone, and from `last` down */
};

typedef bool operand_visitor(int64_t op, const struct array *array, void *data);

/* The arrays that have a layout, of the ops from `first` to `last`. */
void scan_operands(struct log_reader *reader, enum operand_scan kind, int64_t first, int64_t last,
                   operand_visitor *visit, void *data);

/* One array, and its summary without the sketch if it has one. False if it has no layout. */
bool scan_operand(struct log_reader *reader, int64_t op, enum side side, unsigned position,
                  struct array *array, struct summary *summary);

/* Adds to a set the ids, from `first` to `last`, of the contents that hold a NaN or an Inf. */
void scan_nonfinite_contents(struct log_reader *reader, int64_t first, int64_t last,
                             GHashTable *ids);

/* The lowest id of an op from `first` on, or NO_OP. */
int64_t scan_next_op(struct log_reader *reader, int64_t first);
/* The op that the latest scan has come to. */
int64_t scan_position(const struct log_reader *reader);

enum words {
    WORDS_OP_NAMES,
    WORDS_CLASSES,
    WORDS_FILES,
    WORDS_THREADS,
    WORDS_DTYPES,
    WORDS_LAYERS,
    WORDS_VARIABLES,
    WORDS_TESTS,
};

/* Those that occur in the log, interned and sorted, each once. */
GPtrArray *scan_words(struct log_reader *reader, enum words words);

/* Every input and output counts; `contents` is how many summaries they share. */
int64_t scan_count_arrays(struct log_reader *reader, int64_t *contents);
