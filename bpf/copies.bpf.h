// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* The array that Java is about to copy into a new buffer. user/scopes/copies.h makes the plan. */
#pragma once

#include "bpf/scope.bpf.h"

struct original_wait {
    struct wait wait;
    __u64 interop; /* the original's InteropDataBuffer */
    bool is_read;
};

GLOBAL int take_original_turn(struct thread *thread, struct original_wait *waiting)
{
    if (!thread || !waiting)
        return LOOP_DONE;
    const struct original_plan *plan = &thread->plan.original;
    __u32 kind = thread->target.heap.compressed ? PLACE_COMPRESSED : PLACE_REFERENCE;
    is_heap_still(thread);
    __u64 array = read_place(thread, plan->array.kind, address_of(thread, &plan->array));
    __u64 buffer = read_place(thread, kind, array + plan->offsets[0]);
    __u64 pointer = read_place(thread, kind, buffer + plan->offsets[1]);
    waiting->interop = read_value(__u64, pointer + plan->offsets[2]);
    waiting->is_read = is_heap_still(thread);
    if (waiting->is_read || shared.stopping || waiting->wait.waited_ns > WAIT_LIMIT_NS)
        return LOOP_DONE;
    yield_once(&waiting->wait);
    return LOOP_ON;
}

struct original_search {
    struct original_wait waiting;
    struct thread *thread;
};

static long each_original_turn(__u32 index, struct original_search *search)
{
    return take_original_turn(search->thread, &search->waiting) ? LOOP_DONE : LOOP_ON;
}

/*
 * Its DataBuffer, or 0. Only a collection that began in the microseconds since Java made its call
 * is waited for, which is too rare to be worth parking the thread.
 */
GLOBAL __u64 find_original(struct thread *thread)
{
    if (!thread)
        return 0;
    struct original_search search = {{.wait = begin_wait()}, thread};
    bpf_loop(TURNS_A_LOOP, each_original_turn, &search, 0);
    if (search.waiting.is_read)
        return read_value(__u64, search.waiting.interop + thread->target.nd4j.interop_buffer);
    if (!shared.stopping)
        __sync_fetch_and_add(&shared.lost_memory_events, 1);
    return 0;
}
