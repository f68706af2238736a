/* An op and its arrays, as the recorder makes them and readers get them back. */
#pragma once

#include "store/model/run.h"
#include "store/model/scope.h"
#include "store/model/stack.h"
#include "store/model/summary.h"

enum { LAYOUT_MAX_RANK = 32 };

struct layout {
    int64_t id;
    const struct dtype *dtype;
    int64_t length; /* 0 for an empty array, whose rank may be 0 too */
    char order;     /* 'c' or 'f' */
    int rank;
    int64_t shape[LAYOUT_MAX_RANK];
    int64_t strides[LAYOUT_MAX_RANK]; /* in elements */
};

/* Why an array has no content. The numbers are stored. */
enum missing {
    MISSING_NOTHING,
    MISSING_OMITTED,
    MISSING_ABSENT,
    MISSING_UNREADABLE,
    MISSING_TOO_LARGE,
    MISSING_LOST,
    MISSING_ON_DEVICE,
    MISSING_OPAQUE,
    MISSING_KINDS,
};

struct array {
    const struct layout *layout; /* NULL if the array is absent or its shape was unreadable */
    int64_t content;             /* 0 if `missing` */
    enum missing missing;
    uint64_t buffer, buffer_bytes;         /* the memory that it views; 0 bytes if unknown */
    int64_t start;                         /* of its first element, in bytes from `buffer` */
    const struct fingerprint *fingerprint; /* of its content, where a comparison has loaded it */
    uint64_t identity;                     /* the address of its DataBuffer, or 0 */
};

struct content {
    struct hash hash;
    struct summary summary;
    int64_t bytes;
    int64_t offset; /* of its values; 0 if they were not kept */
};

/* A named list of numbers that steers an op, such as "t" or "dimensions". */
struct argument {
    const char *name; /* interned */
    const struct dtype *dtype;
    GBytes *data;
};

/* The numbers are stored. */
enum op_status { OP_OK, OP_FAILED, OP_CRASHED, OP_UNFINISHED, OP_STATUSES };

enum side { INPUTS, OUTPUTS, SIDES };

#define NO_TIME (-1)

struct op {
    int64_t id;
    const struct thread *thread;
    const char *name, *entry; /* interned */
    enum op_status status;
    bool partial; /* some of its arguments or arrays never arrived */
    bool has_rng;
    int64_t rng[2]; /* root and node state */
    int64_t start_ns;
    int64_t duration_ns, cpu_ns, wait_ns; /* NO_TIME if it did not end */
    int64_t gap_ns;            /* that its thread spent outside ops before it, or NO_TIME */
    const struct stack *stack; /* NULL if lost */
    const struct scope *scope; /* NULL if none */
    int64_t iteration;         /* the model's own count, or NO_ITERATION */
    const struct test *test;   /* NULL if none */
    GArray *arguments;         /* of struct argument; NULL if none */
    char *error;
    struct array *arrays[SIDES];
    unsigned counts[SIDES];
};

struct op *op_new(void);
void op_free(struct op *op);
typedef struct op Op;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Op, op_free)

static inline unsigned op_array_count(const struct op *op)
{
    return op->counts[INPUTS] + op->counts[OUTPUTS];
}

void op_add_array(struct op *op, enum side side, const struct array *array);
void op_add_argument(struct op *op, const char *name, const struct elements *elements);
/* False if the op has no argument of that name. */
bool op_argument(const struct op *op, const char *name, struct elements *elements);

GArray *arguments_new(void);
void arguments_add(GArray *arguments, const char *name, const struct elements *elements);
struct elements argument_elements(const struct argument *argument);

/* Its length is its shape's, and its elements could all lie in one process. */
bool layout_is_sound(const struct layout *layout);
bool layout_same_shape(const struct layout *a, const struct layout *b);
/* "[2,3]": a shape or strides, as JSON and as text. */
void layout_append_list(GString *out, const int64_t *numbers, int rank);
/* "[2,0]": where the element with a row-major index is. */
void layout_coordinates(const struct layout *layout, int64_t index, int64_t *coordinates);
void layout_append_coordinates(GString *out, const struct layout *layout, int64_t index);

/* " i=[0] t=[0.5]": those that are not empty, and of each at most `most` numbers. */
void op_append_arguments(GString *out, const struct op *op, size_t most);

/* "inputs", and "input". */
const char *side_name(enum side side);
const char *side_noun(enum side side);
const char *op_status_name(enum op_status status);
const char *missing_name(enum missing missing);
