/* Off-heap memory: what was allocated, and what outlived its memory. */
#pragma once

#include "store/model/op.h"

/* The numbers are not stored; the names are. */
enum allocation_kind {
    ALLOCATION_ARRAY,
    ALLOCATION_WORKSPACE,
    ALLOCATION_JAVACPP, /* or any other memory that an array was seen to borrow */
    ALLOCATION_CACHE,
    ALLOCATION_KINDS,
};

extern const char *const allocation_kind_names[ALLOCATION_KINDS];

#define NEVER_FREED INT64_MAX

struct allocation {
    const struct thread *thread;
    enum allocation_kind kind;
    int64_t bytes;
    int64_t at_ns, freed_ns;
    int64_t op;                /* that its thread was running, or else the next of any thread */
    const struct stack *stack; /* these two may be NULL */
    const struct scope *scope;
    int64_t iteration;
};

enum sample_kind { SAMPLE_RESIDENT, SAMPLE_COLLECTION, SAMPLE_LIMIT, SAMPLE_KINDS };

extern const char *const sample_kind_names[SAMPLE_KINDS];

struct memory_sample {
    const struct process *process;
    int64_t at_ns;
    enum sample_kind kind;
    int64_t bytes;
};

/* That an op added to the buffer of one of its arrays, and left there. */
struct references {
    int64_t op;
    enum side side;
    unsigned position;
    int64_t added;
};

/* An op's array whose memory had been freed, or handed out again. */
struct stale {
    int64_t op;
    enum side side;
    unsigned position;
    bool is_reused;
    const struct stack *made, *ended; /* either may be NULL */
    bool is_copy;                     /* that Java made of such an array, which the rest is about */
};
