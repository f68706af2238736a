// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* The arguments with which the current entry point was called. */
#pragma once

#include "bpf/array.bpf.h"

static __always_inline const volatile struct entry_spec *entry_of(const struct thread *thread)
{
    return &entries[at_most(thread->begin.entry, MAX_ENTRIES - 1)];
}

static __always_inline __u64 call_arg(const struct thread *thread, __u64 position)
{
    return thread->begin.args[at_most(position, MAX_CALL_ARGS - 1)];
}

/* The upper half of an int's register or slot is garbage. */
static __always_inline __s64 call_int(const struct thread *thread, __u64 position)
{
    return (__s32)call_arg(thread, position);
}

/* Describes a plain C array. Returns whether it has any elements. */
static __always_inline bool describe_list(struct thread *thread, __u64 flags, __u64 address,
                                          __u64 length)
{
    thread->array.flags = flags;
    thread->array.buffer = address;
    thread->array.rank = 1;
    thread->array.dimensions[0] = (struct dimension){(__s64)length, 1};
    return length != 0;
}
