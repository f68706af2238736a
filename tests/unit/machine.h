/*
 * A tiny stand-in for ND4J. It really computes float32 ops over buffers with addresses, rounds each
 * result its own way, and writes the log that a recorder would.
 */
#pragma once

#include "analysis/compare/comparison.h"
#include "tests/unit/sample_log.h"

/* A view of a buffer, which lives as long as its machine. */
struct matrix {
    float *memory; /* NULL for no matrix */
    uint64_t address, bytes;
    int offset, rows, columns, row_stride, column_stride; /* in elements */
};

enum kernel {
    SCALE,    /* t x */
    ADD,      /* x + t y */
    MATMUL,   /* t x y */
    SUM,      /* of each row */
    RELU,     /* x, where it is above t */
    RELU_BP,  /* y, where x is above t */
    COPY,     /* x */
    GAUSSIAN, /* drawn from the seed t, whatever x and y hold */
    KERNELS,
};

struct call {
    enum kernel kernel;
    struct matrix x, y;
    float t;
    struct matrix z;  /* a new matrix if there is none */
    const char *name; /* if not the kernel's */
    bool lists_z;     /* as a last input, the way BLAS's C is recorded */
    bool hides_t;     /* the log shows no argument */
    enum op_status status;
    /* Changes the result before it is recorded. */
    void (*spoil)(struct matrix z, void *context);
    void *context;
};

struct machine_options {
    int ulps; /* the most by which a computed element is off */
    guint32 seed;
    bool summaries, no_values, column_major;
    bool no_log; /* it only computes */
};

struct machine {
    struct machine_options options;
    struct log_writer *writer;
    /* Of the next op. A test may set these. */
    int64_t id;
    const struct thread *thread;
    int line, library_line;
    const struct test *test;

    GRand *noise;
    GPtrArray *buffers;
    GHashTable *stacks;
    uint64_t next_address;
};

/* Writes the log of the run A or B, in the current folder. */
struct machine *machine_new(int run, struct machine_options options);
const char *machine_log(int run);
/* Each frees the machine. */
void machine_end(struct machine *machine, enum ending ending);
void machine_finish(struct machine *machine);

/* These make data as Java does, with no op. One seed gives one matrix on any machine. */
struct matrix machine_zeros(struct machine *machine, int rows, int columns);
struct matrix machine_data(struct machine *machine, int rows, int columns, guint32 seed);

/* Returns the result. */
struct matrix machine_call(struct machine *machine, struct call call);
#define RUN(machine, which, ...) machine_call(machine, (struct call){.kernel = which, __VA_ARGS__})

int matrix_length(struct matrix matrix);
/* In row-major order, whatever the strides. */
float *matrix_at(struct matrix matrix, int index);
struct matrix matrix_transposed(struct matrix matrix);
/* Every other column, from the first or the second. */
struct matrix matrix_alternate(struct matrix matrix, int first);
/* With no content. Fills in *layout, which the array points to. */
struct array matrix_array(struct matrix matrix, struct layout *layout);

/* Compares the two logs. A NULL tolerance is the default one. */
struct comparison *machine_compare(const struct tolerance *tolerance);
struct comparison *machine_compare_with(struct comparison_options options);

#define assert_verdict(comparison, name)                                                           \
    assert_string_equal(verdict_name((comparison)->verdict), name)

/* The ops go by their ids, or NO_OP. */
#define assert_finding(finding, kind_name, a, b)                                                   \
    do {                                                                                           \
        assert_string_equal(finding_kind_name((finding).kind) ?: "none", kind_name);               \
        assert_int_equal(machine_id((finding).ops[A]), a);                                         \
        assert_int_equal(machine_id((finding).ops[B]), b);                                         \
    } while (0)

static inline int64_t machine_id(const struct op *op)
{
    return op ? op->id : NO_OP;
}
