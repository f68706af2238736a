// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* The references that a custom op leaves to its arrays' buffers, which keep those from being freed.
 */
#pragma once

#include "bpf/nd4j.bpf.h"

/* In libstdc++, a shared_ptr's second word points at its counts, and that of owners is second
 * there. */
#define SHARED_COUNTS 8
#define OWNER_COUNT 8

static long count_references(__u32 index, struct thread **context)
{
    struct thread *thread = *context;
    struct counted *counted = &thread->counted[at_most(index, 2 * COUNTED_ARRAYS - 1)];
    __u64 array = counted->address;
    __u64 counts =
        array ? read_value(__u64, array + thread->target.nd4j.array_buffer + SHARED_COUNTS) : 0;
    counted->address = counts ? counts + OWNER_COUNT : 0;
    counted->count = counts ? read_value(__s32, counts + OWNER_COUNT) : 0;
    return LOOP_ON;
}

static __always_inline void list_arrays(struct counted *counted, __u64 address)
{
    struct vector vector = read_value(struct vector, address);
    __u64 arrays[COUNTED_ARRAYS] = {0};
    read_user(arrays, at_most(vector.end - vector.begin, sizeof arrays), vector.begin);
#pragma unroll
    for (int i = 0; i < COUNTED_ARRAYS; i++)
        counted[i].address = arrays[i];
}

/* Before the op. */
GLOBAL int note_references(struct thread *thread)
{
    if (!thread)
        return 0;
    const struct nd4j_abi *abi = &thread->target.nd4j;
    __u64 context = call_arg(thread, entry_of(thread)->rng);
    list_arrays(thread->counted, context + abi->context_inputs);
    list_arrays(thread->counted + COUNTED_ARRAYS, context + abi->context_outputs);
    bpf_loop(2 * COUNTED_ARRAYS, count_references, &thread, 0);
    return 0;
}

static long send_added(__u32 index, struct thread **context)
{
    struct thread *thread = *context;
    const struct counted *counted = &thread->counted[at_most(index, 2 * COUNTED_ARRAYS - 1)];
    struct references_event event = {.is_output = index >= COUNTED_ARRAYS,
                                     .position = index % COUNTED_ARRAYS};
    event.added = counted->address ? read_value(__s32, counted->address) - counted->count : 0;
    if (event.added > 0)
        send(thread, EVENT_REFERENCES, &event.event, sizeof event);
    return LOOP_ON;
}

GLOBAL int send_references(struct thread *thread)
{
    if (thread)
        bpf_loop(2 * COUNTED_ARRAYS, send_added, &thread, 0);
    return 0;
}
