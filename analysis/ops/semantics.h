/* What is known of particular ops. semantics_table.c lists them by name. */
#pragma once

#include "store/model/op.h"

/* How an op's results depend on its inputs, which says how it passes errors on. */
enum op_class {
    CLASS_OTHER,
    CLASS_FILLS, /* with one number */
    CLASS_DRAWS, /* from the generator that Java hands to every custom op */

    /* Each element comes from those in the same place of the inputs: */
    CLASS_COPIES,     /* as it is, but for its type */
    CLASS_ADDS,       /* and moves no more than they do together, as in add, relu and maximum */
    CLASS_MULTIPLIES, /* as a product of small powers */
    CLASS_SMOOTH,     /* with a slope no steeper than 1 or itself, as in tanh and exp */
    CLASS_LOGS,
    CLASS_GRADIENT, /* as the second input, times a smooth function of the first */
    CLASS_UPDATES,  /* a gradient and an updater's state */
    CLASS_COMPARES, /* and changes only in steps */

    CLASS_MOVES, /* each element is one of the inputs', as in gather, sort and max pooling */
    CLASS_SUMS,  /* of elements or their sizes, over some axes */
    CLASS_AVERAGES,
    CLASS_MATMUL,
    CLASS_PICKS,  /* the index of an extreme along an axis */
    CLASS_ROUTES, /* the result has the first input's shape, and is zero but at its extremes */
};

enum op_trait {
    TRAIT_STEPS = 1 << 0,           /* an element jumps where an input's crosses a threshold */
    TRAIT_ADDS_TO_OUTPUT = 1 << 1,  /* z = alpha x y + beta z */
    TRAIT_MAY_READ_LAST = 1 << 2,   /* as BLAS reads C unless beta is 0, which no probe can see */
    TRAIT_ONLY_ALLOCATES = 1 << 3,  /* unless its first flag asks for zeros */
    TRAIT_IGNORES_OUTPUT = 1 << 4,  /* Java passes z again where the op needs no x or y */
    TRAIT_READS_ONLY_LAST = 1 << 5, /* its other inputs lend only their shape or their memory */
    TRAIT_COMMUTES = 1 << 6,        /* two inputs give the same in either order */
    TRAIT_FOLLOWS_MEMORY = 1 << 7,  /* its result is meant to depend on the order in memory */
    TRAIT_FOLLOWS_TYPE = 1 << 8,    /* and this one's on the type, by more than rounding */
    TRAIT_ACTIVATES = 1 << 9,       /* it is an activation function */
    TRAIT_UPDATES = 1 << 10,        /* it turns a gradient, its first input, into an update */
    TRAIT_NORMALISES = 1 << 11,     /* along the axis that its first integer names */
    TRAIT_SPREADS = 1 << 12,        /* it measures how far elements are apart */
    TRAIT_SHARES = 1 << 13,         /* threads are meant to run it on the same arrays at once */
};

/* How an op looks things up in its first input. */
enum op_indexing {
    INDEXING_NONE,
    INDEXING_GATHER,
    INDEXING_EMBEDDING,
    INDEXING_ROWS,
    INDEXING_COORDINATES,
    INDEXING_NEW_TABLE,
    INDEXING_PARTS,
    INDEXING_PULL,
    INDEXINGS,
};

#define ALL_INPUTS (~0U)

struct semantics {
    const char *names; /* with spaces between them */
    enum op_class op_class;
    enum op_trait traits;
    unsigned unread; /* a bit for each input that lends only its shape or its memory */
    enum op_indexing indexing;
    /* The names of its integer arguments, and of its "t" or "extra" ones, with commas between. */
    const char *integers, *numbers;
};

extern const struct semantics semantics_table[];

/* The name must be interned. An op that is not in the table is CLASS_OTHER, with no traits. */
const struct semantics *semantics_of(const char *op_name);

bool semantics_is_elementwise(const struct op *op);

/* The index of the tArg that, unless it is zero, makes the op read its output; or -1. */
int semantics_beta_argument(const char *op_name);

/* Whether an input is not one of the op's own, but what its output held before it added to it. */
bool semantics_is_earlier_output(const struct op *op, unsigned position);

enum reading {
    READS,
    IGNORES, /* the input may hold anything */
    MAY_READ,
};

enum reading semantics_reading(const struct op *op, unsigned position);
/* False for an op that only makes room, and leaves in it what was there. */
bool semantics_writes(const struct op *op);
bool semantics_draws(const struct op *op);

/* "iteration" for an Adam's "i" at 0; or, where the table has no name, "i[0]". Interned. */
const char *semantics_argument_name(const struct op *op, const char *list, size_t index);
