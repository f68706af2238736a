/* What is kept of the alignment as a whole, once its steps have gone by. */
#pragma once

#include "analysis/align/alignment.h"
#include "analysis/compare/finding.h"

/* Stretches with the same ops, as one that comes in every training step is. */
struct restructuring {
    int64_t count;
    /* Of the first: */
    int64_t first_ids[RUNS]; /* or NO_OP */
    int64_t ops[RUNS];
    GPtrArray *names[RUNS]; /* of the first thousand or so */
};

/* The ops of one thread that were set against those of one thread of the other run, or of none. */
struct stream {
    const struct thread *threads[RUNS];
    int64_t ops[RUNS], first_ids[RUNS], last_ids[RUNS];
};

/* A step, by the ids of its ops. */
struct row {
    int64_t ids[RUNS]; /* or NO_OP */
    float error;
    bool moved;
    bool is_marked; /* a report points at it */
};

struct overview {
    GArray *restructurings; /* in order of their first stretch */
    GArray *streams;
    GHashTable *totals[RUNS]; /* see op_totals.h */
    /* Each stands for `steps_a_row` steps, and is the one of them with the largest error. */
    GArray *rows;
    int64_t steps, steps_a_row;
    guint most_rows;
    GHashTable *restructuring_numbers, *stream_numbers;
};

struct overview *overview_new(guint most_rows);
void overview_free(struct overview *overview);

/* The settled steps, once they have been judged. */
void overview_add(struct overview *overview, const struct alignment *alignment);
/* The index of the row of an op, or -1. One that was thinned out takes the nearest row's place. */
int64_t overview_row_of(struct overview *overview, int run, const struct op *op);
