// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* What the probes and the recorder tell each other about scopes. It is part of events.h. */
#pragma once

#ifndef __bpf__
#include <linux/types.h>
#endif

/* Locals are read only from this many of a stack's innermost raw frames. */
#define SCOPE_FRAMES 192
#define COLLECTOR_BYTES 32

/* How to follow a reference in one JVM, and how to tell that its object has not moved. */
struct heap_abi {
    __u64 collector;   /* the address of the flag that a collection is running, or 0 */
    __u64 collections; /* the offset of their count from that flag */
    __u64 base;        /* of compressed references */
    __u32 shift, compressed;
};

enum place_kind { PLACE_NONE, PLACE_CONSTANT, PLACE_INT, PLACE_COMPRESSED, PLACE_REFERENCE };

/*
 * Where a Java local is: `offset` bytes from the base of a raw frame, which is its fp if it is
 * interpreted and else its sp. With SCOPE_FRAMES for a frame, it is an address or the constant.
 */
struct place {
    __s64 offset;
    __u32 frame, kind;
};

enum local {
    LOCAL_MODEL,   /* a network that is looping over its layers */
    LOCAL_INDEX,   /* that loop's variable */
    LOCAL_NODE,    /* a SameDiff op, or a variable's name */
    LOCAL_GRAPH,   /* the SameDiff graph of whose gradients that op is part */
    LOCAL_COUNTER, /* the object that leads to the iteration */
    LOCALS,
};

enum test_role {
    ROLE_NONE,   /* its ops have no test */
    ROLE_RUNNER, /* a framework's frame on this stack runs the test */
    ROLE_WORKER, /* one on another thread's stack may */
};

struct test_plan {
    struct place object; /* that frame's local which stands for the test */
    struct place mark;   /* a word that changes once the frame's current call has returned */
    __u8 role, is_pooled;
    __u8 row; /* of the recorder's table of frameworks */
};

/* A thread's test. It holds while the local has the same object, and nothing has moved. */
struct known_test {
    __u32 number; /* the recorder's, or 0 */
    __u32 role;   /* for which it holds; ROLE_NONE tells the thread to ask again */
    __u64 object;
    __u32 collections;
    /* A worker also has these to check. */
    __u32 epoch;
    struct place place; /* of the runner's local, as an address */
    __u64 mark_address, mark, until_ns;
};

struct test_mailbox {
    __u32 awaited, answered; /* as for a scope */
    struct known_test known;
};

#define ORIGINAL_STEPS 3

/* For a stack on which Java makes the buffer for its copy of an array. */
struct original_plan {
    struct place array;
    __u32 offsets[ORIGINAL_STEPS]; /* of the fields that lead from that to its InteropDataBuffer */
};

/* How to find the scope of any op that has a certain stack. */
struct scope_plan {
    struct place places[LOCALS];
    __u32 meanings; /* what those locals are, in the recorder's code; 0 if there are none */
    __u16 phase;
    __u16 counted; /* 1 if the counter has already gone on to the next iteration */
    struct test_plan test;
    struct original_plan original;
    __u32 wraps_constant; /* as user/memory/constants.h says */
};

/* What the recorder found by following the locals. It holds until their objects move. */
struct known_scope {
    __u32 names;             /* its number for them, or 0 */
    __u16 holder, iteration; /* offsets: of a field of the counter, or 0; of the int there, or 0 */
};

struct op_scope {
    __u32 names, phase;
    __s32 iteration; /* or -1 */
    __u32 unused;
};

/* Each thread has one, at the slot of its guard, for answers that are more than a number. */
struct mailbox {
    struct scope_plan plan; /* of the stack that it was last held for */
    __u32 awaited;          /* the ticket of its request for a scope, until it gives up */
    __u32 answered;         /* the same, once the rest is filled in */
    __u64 parked_after;     /* 1 more than the id of the op after which it sleeps, while it does */
    struct known_scope known;
    __s32 iteration;
    __u32 disturbed; /* by a collection, so the rest says nothing */
    struct test_mailbox test;
};
