// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* The maps, and what the probes keep for each thread. */
#pragma once

#include "vmlinux.h"

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "bpf/events.h"

#define EVENTS_BYTES (64 << 20)
#define REQUESTS_BYTES (8 << 20)

/*
 * A global function is verified once, on its own, which keeps the programs within the verifier's
 * limits. In return it must return a number, and check its pointers for NULL. It is weak so that
 * the compiler, like the verifier, assumes nothing of that number in its callers.
 */
#define GLOBAL __attribute__((noinline, weak))

/* The two results of a bpf_loop() callback. */
enum { LOOP_ON, LOOP_DONE };

const volatile struct capture capture;
const volatile struct entry_spec entries[MAX_ENTRIES];
volatile struct shared shared;

struct walk {
    __u64 pc, sp, fp;
    __u64 read_from, read_to; /* what thread.stack_words holds */
    __u64 hash, began_ns;
    __u32 count, end;
    struct raw_frame frame;
};

struct known_stack {
    __u64 number; /* the recorder's */
    struct scope_plan plan;
};

/* An address stands for one object only until the next collection. */
struct scope_key {
    __u32 image, meanings, collections, index;
    __u64 model, node;
};

/* How many of an op's inputs, and of its outputs, have the references to their buffers counted. */
#define COUNTED_ARRAYS 4

struct counted {
    __u64 address; /* of the count; or 0 */
    __s64 count;
};

enum scope_state { SCOPE_SETTLED, SCOPE_UNREAD, SCOPE_ASKED };

/*
 * A sleepable probe can be preempted, so its scratch memory is here and not per CPU. So is the
 * state of every loop, of which the verifier then has nothing to track. It must stay under 8 KiB.
 */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its fields read best by their purpose
struct thread {
    struct target target;
    __u32 serial;

    __u32 guard; /* its slot */
    __u64 stub_entry_ns, guard_left_ns;
    __u64 left_ns; /* when its last op went back to Java; 0 if that is not known */

    /* The top Java frame, from the JNI stub's entry to its return; or as of an allocation. */
    __u64 java_pc, java_sp, java_fp;
    __u64 java_thread; /* HotSpot's JavaThread, or 0 */
    __u32 stub, function;
    bool in_stub, seen;

    /* The op, from its entry to the stub's return. */
    bool open;    /* its BEGIN was sent */
    bool running; /* between the copying of its inputs and of its outputs */
    bool copying, partial, failed, foreign_throw, faulted;
    struct op_rule rule;
    __u64 switched_out_ns, off_cpu_ns, asleep_ns;
    bool asleep;             /* it was switched out to wait, and not to make way */
    bool will_stop, stopped; /* at a breakpoint, before the op */
    struct begin_event begin;
    __u64 error_bytes;
    struct error_event error;
    bool counts_references;
    struct counted counted[2 * COUNTED_ARRAYS];

    __u64 allocating; /* between an allocator's entry and its return: a DataBuffer, or a size */
    struct memory_event change; /* here, since Linux 6.1 has no stack to spare for it */
    bool is_growing;
    bool asks_for_memory; /* a scope, and not an op's */

    struct walk walk;
    __u64 stack_words[128];
    __u8 code_header[384]; /* from a code heap's block to the compile id of the method in it */
    __u32 frame_bases[SCOPE_FRAMES + 1]; /* from java_sp; the last takes all deeper frames' */

    struct scope_plan plan;
    struct scope_key scope_key;
    __u8 collector[COLLECTOR_BYTES];
    __u32 scope_state;
    bool collector_idle;
    __u32 test_state; /* an enum scope_state too */
    struct known_test known_test;

    /* The array being sent: item number `item` of the entry's operand number `operand`. */
    __u32 phase, operand, item;
    struct operand_spec spec;
    struct array_event array;
    __u64 shape_info[2 * MAX_RANK + 4], object[OBJECT_WORDS];
    __u64 element_bytes, affordable_bytes, copied_bytes, chunk_bytes, run_offset, run_rest;
    __u64 last_outer, run_address, run_step, runs_in_row;
    bool unreadable;
};

struct {
    __uint(type, BPF_MAP_TYPE_RINGBUF);
    __uint(max_entries, EVENTS_BYTES);
} events SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_RINGBUF);
    __uint(max_entries, REQUESTS_BYTES);
} requests SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_TASK_STORAGE);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __type(key, int);
    __type(value, struct thread);
} threads SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 8192);
    __type(key, __u32); /* pid */
    __type(value, struct followed);
} followed SEC(".maps");

/* The images that can have loaded nothing behind the recorder's back. A failed hold removes one. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 8192);
    __type(key, __u32);
    __type(value, __u32);
} watched SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 1024);
    __type(key, __u32); /* image */
    __type(value, struct target);
} targets SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 4096);
    __type(key, __u64);
    __type(value, struct op_rule);
} op_rules SEC(".maps");

/* Entries are never invalidated: those of freed code or classes just stop matching. */
struct {
    __uint(type, BPF_MAP_TYPE_LRU_HASH);
    __uint(max_entries, 65536);
    __type(key, __u64); /* the hash of the raw frames */
    __type(value, struct known_stack);
} stacks SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_LRU_HASH);
    __uint(max_entries, 65536);
    __type(key, struct scope_key);
    __type(value, struct known_scope);
} scopes SEC(".maps");

/* Zero on success. On failure the destination is zeroed. */
static __always_inline long read_user(void *to, __u64 size, __u64 address)
{
    return bpf_copy_from_user(to, size, (const void *)address);
}

#define read_value(type, address)                                                                  \
    ({                                                                                             \
        type value_;                                                                               \
        read_user(&value_, sizeof value_, address);                                                \
        value_;                                                                                    \
    })

/* At most `limit`, in a way that the compiler cannot hide from the verifier. */
static __always_inline __u64 at_most(__u64 value, __u64 limit)
{
    barrier_var(value);
    if (value > limit)
        value = limit;
    barrier_var(value);
    return value;
}

static __always_inline volatile struct mailbox *mailbox_of(const struct thread *thread)
{
    return &shared.mailboxes[at_most(thread->guard, MAX_GUARDS - 1)];
}

static __always_inline struct thread *thread_of(struct task_struct *task)
{
    return bpf_task_storage_get(&threads, task, 0, 0);
}

static __always_inline struct thread *thread_in_op(struct task_struct *task)
{
    struct thread *thread = thread_of(task);
    return thread && thread->running ? thread : 0;
}
