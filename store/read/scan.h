/*
 * Fast passes over a whole log, which read only the few columns that a question needs. A log has no
 * index but its ops' ids, so that recording stays cheap and ends at once.
 *
 * A visitor returns false to end the pass. It may use the reader, and may start a survey of another
 * kind, but not of its own.
 */
#pragma once

#include "store/read/reader.h"

/* An op without its arguments and arrays. */
struct glance {
    int64_t id;
    const char *name;
    const struct thread *thread;
    const struct stack *stack; /* NULL if lost */
    enum op_status status;
    int64_t duration_ns; /* or NO_TIME */
};

struct glance glance_of(const struct op *op);
/* "op 17, add, at app.Demo.main(Demo.java:12)". */
char *glance_text(const struct glance *op);

typedef bool glance_visitor(const struct glance *op, void *data);

/* The ops with ids from `first` to `last`, in order. */
void survey_ops(struct log_reader *reader, int64_t first, int64_t last, glance_visitor *visit,
                void *data);
/* All ops whose status is not OP_OK. */
void survey_troubled_ops(struct log_reader *reader, glance_visitor *visit, void *data);

/* What is filled in of each array. An address alone is given as `buffer`, with a `start` of 0. */
enum operand_survey {
    SURVEY_LAYOUTS,
    SURVEY_WRITES_BACKWARD,  /* and addresses; of outputs alone, and from `last` down */
    SURVEY_ARRAYS,           /* everything */
    SURVEY_RESULTS_BACKWARD, /* the same; of outputs alone, and from `last` down */
};

typedef bool operand_visitor(int64_t op, const struct array *array, void *data);

/* The arrays that have a layout, of the ops from `first` to `last`. */
void survey_operands(struct log_reader *reader, enum operand_survey kind, int64_t first,
                     int64_t last, operand_visitor *visit, void *data);

/* Adds to a set the ids, from `first` to `last`, of the contents that hold a NaN or an Inf. */
void survey_nonfinite_contents(struct log_reader *reader, int64_t first, int64_t last,
                               GHashTable *ids);

/* The lowest id of an op from `first` on, or NO_OP. */
int64_t survey_next_op(struct log_reader *reader, int64_t first);
/* The op that the latest survey has come to. */
int64_t survey_position(const struct log_reader *reader);

enum words { WORDS_OP_NAMES, WORDS_CLASSES, WORDS_FILES, WORDS_THREADS, WORDS_DTYPES };

/* Those that occur in the log, interned and sorted, each once. */
GPtrArray *survey_words(struct log_reader *reader, enum words words);

/* Every input and output counts; `contents` is how many summaries they share. */
int64_t survey_count_arrays(struct log_reader *reader, int64_t *contents);
