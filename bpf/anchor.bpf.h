// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * The top Java frame of a thread that is in native code, with no probe on the stub that it came
 * through. HotSpot keeps that frame in the anchor of the thread's JavaThread.
 */
#pragma once

#include "bpf/stack.bpf.h"

/* The most that the native frames take, from a stub to a function that allocates or frees. */
#define MOST_NATIVE_STACK_BYTES (16 << 10)

/* glibc keeps the values of a thread's first keys in its descriptor. One is the JavaThread. */
#define FIRST_KEYS 32
#define FIRST_KEY_VALUE 0x318
#define KEY_BYTES 16

struct key_search {
    __u64 values, sp, found;
    __u32 thread_sp;
};

static long try_key(__u32 key, struct key_search *search)
{
    __u64 value = read_value(__u64, search->values + (__u64)key * KEY_BYTES);
    if (!value ||
        read_value(__u64, value + search->thread_sp) - search->sp >= MOST_NATIVE_STACK_BYTES)
        return LOOP_ON;
    search->found = value;
    return LOOP_DONE;
}

/* 0 unless Java has called the code whose stack pointer this is. `thread_sp` is the jvm_abi's. */
GLOBAL __u64 find_java_thread(__u32 thread_sp, __u64 sp)
{
    struct task_struct *task = bpf_get_current_task_btf();
    struct key_search search = {BPF_CORE_READ(task, thread.fsbase) + FIRST_KEY_VALUE, sp,
                                .thread_sp = thread_sp};
    bpf_loop(FIRST_KEYS, try_key, &search, 0);
    return search.found;
}

static __always_inline __u64 anchored_sp(const struct thread *thread)
{
    return thread->java_thread
               ? read_value(__u64, thread->java_thread + thread->target.jvm.thread_sp)
               : 0;
}

/* Whether the thread's top Java frame is known, once this has noted it if it can. */
GLOBAL int find_java_frame(struct thread *thread, __u64 sp)
{
    if (!thread)
        return false;
    const struct jvm_abi *jvm = &thread->target.jvm;
    /* Then stubs have probes, but not all, so the frame that was noted may be gone. */
    if (!jvm->thread_sp || thread->in_stub)
        return thread->java_sp - sp < MOST_NATIVE_STACK_BYTES &&
               read_value(__u64, thread->java_sp - WORD) == thread->java_pc;
    __u64 java_sp = anchored_sp(thread);
    if (java_sp - sp >= MOST_NATIVE_STACK_BYTES) {
        thread->java_thread = find_java_thread(jvm->thread_sp, sp);
        java_sp = anchored_sp(thread);
    }
    if (!java_sp)
        return false;
    thread->java_sp = java_sp;
    thread->java_pc = read_value(__u64, java_sp - WORD);
    /* Only the interpreter sets it, and only its frames need it. */
    bool interpreted =
        thread->java_pc >= jvm->interpreter_begin && thread->java_pc < jvm->interpreter_end;
    thread->java_fp = interpreted ? read_value(__u64, thread->java_thread + jvm->thread_fp) : 0;
    thread->stub = NO_STUB;
    return true;
}

/* At a thread's first op. With another C library or a later key, its allocations have gone unseen.
 */
static __always_inline void check_java_thread(const struct thread *thread, __u64 sp)
{
    __u32 thread_sp = thread->target.jvm.thread_sp;
    if (thread_sp && !find_java_thread(thread_sp, sp))
        __sync_fetch_and_add(&shared.lost_memory_events, 1);
}
