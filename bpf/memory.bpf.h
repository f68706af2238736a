// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Allocations and frees, each sent with its Java stack. A training step makes thousands of arrays,
 * so one takes a single probe wherever it can. An address is taken at a `ret`, or at the
 * instruction after a call, since a uretprobe would abort the JVM when an allocation throws.
 */
#pragma once

#include "bpf/anchor.bpf.h"
#include "bpf/copies.bpf.h"
#include "bpf/processes.bpf.h"
#include "bpf/threads.bpf.h"

/* Fields of a DataBuffer, from beta7 on, besides those of its nd4j_abi. */
#define BUFFER_TYPE 24
#define BUFFER_WORKSPACE 32
#define BUFFER_OWNS 40

#define TAD_OFFSET_BYTES 8
#define KNOWN_CONSTANTS (1 << 14)

/* Hashes of the entries of libnd4j's caches that the recorder has seen Java wrap. */
static volatile __u64 known_constants[KNOWN_CONSTANTS];

static __always_inline __u64 hash_of_borrowed(const struct memory_event *event)
{
    return mix(mix(mix(0, event->image), event->address), event->bytes);
}

static __always_inline volatile __u64 *slot_of_constant(__u64 hash)
{
    return &known_constants[at_most(hash % KNOWN_CONSTANTS, KNOWN_CONSTANTS - 1)];
}

/* The request is for no op, so that none takes its answer. */
GLOBAL int find_memory_scope(struct thread *thread)
{
    if (!thread)
        return 0;
    thread->begin.op = shared.next_op;
    thread->asks_for_memory = true;
    begin_scope(thread);
    if (thread->scope_state != SCOPE_SETTLED)
        await_scope(thread, SCOPE_PARK_AFTER_NS);
    thread->scope_state = SCOPE_SETTLED;
    thread->asks_for_memory = false;
    return 0;
}

static __always_inline void describe_original(struct thread *thread, struct memory_event *event)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    __u64 original = event->original = find_original(thread);
    event->original_address = read_value(__u64, original + abi->buffer_data);
    event->original_bytes = read_value(__u64, original + abi->buffer_bytes);
}

static __always_inline void describe_caller(struct thread *thread, struct memory_event *event,
                                            __u64 sp, __u32 function)
{
    event->event.thread = thread->serial;
    event->tid = thread->begin.tid;
    __builtin_memcpy(event->thread_name, thread->begin.thread_name, sizeof event->thread_name);
    if (thread->open) {
        event->op = thread->begin.op;
        event->stack = thread->begin.stack;
        event->scope = thread->begin.scope;
    } else if (!thread->running && find_java_frame(thread, sp)) {
        thread->function = function;
        event->stack = identify_stack(thread);
        if (event->change < MEMORY_BORROWED) {
            find_memory_scope(thread);
            event->scope = thread->begin.scope;
        }
        if (event->change == MEMORY_BORROWED && thread->plan.wraps_constant)
            *slot_of_constant(hash_of_borrowed(event)) = hash_of_borrowed(event);
        if (event->identity && thread->plan.original.array.kind != PLACE_NONE)
            describe_original(thread, event);
    }
}

static __always_inline void begin_change(struct memory_event *event, __u32 image)
{
    __builtin_memset(event, 0, sizeof *event);
    event->change = MEMORY_FREED;
    event->image = image;
    event->op = shared.next_op;
    event->scope.iteration = -1;
}

/* From a thread that has no state. */
GLOBAL int send_free(__u64 address)
{
    struct followed *process = followed_process(bpf_get_current_task_btf());
    if (!process)
        return 0;
    struct memory_event event;
    begin_change(&event, process->image);
    event.address = address;
    await_room();
    send_memory_event(&event);
    return 0;
}

/* The time that this takes counts neither against a guard, nor as the program's between two ops. */
static __always_inline void send_change(struct thread *thread, __u64 sp, __u32 function)
{
    __u64 entered_ns = bpf_ktime_get_ns(), until_ns = guard_at(thread->guard)->until_ns;
    guard_while_delayed(thread);
    describe_caller(thread, &thread->change, sp, function);
    await_room();
    send_memory_event(&thread->change);
    __u64 delay_ns = thread->change.time_ns - entered_ns;
    guard_at(thread->guard)->until_ns =
        until_ns && until_ns != GUARD_DELAYED ? until_ns + delay_ns : until_ns;
    thread->left_ns += thread->left_ns && !thread->open ? delay_ns : 0;
}

/* Memory from one of libnd4j's own workspaces is not the buffer's. */
static __always_inline void expect_allocation(struct thread *thread, struct pt_regs *ctx,
                                              __u32 point)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    bool allocates = point == POINT_EXPAND
                         ? ctx->si > read_value(__u64, ctx->di + abi->buffer_bytes)
                         : !read_value(__u64, ctx->di + abi->buffer_data);
    thread->is_growing = point == POINT_EXPAND;
    thread->allocating = allocates && !read_value(__u64, ctx->di + BUFFER_WORKSPACE) ? ctx->di : 0;
}

/* False if there is nothing to send. */
static __always_inline bool read_own_change(struct thread *thread, struct pt_regs *ctx, __u32 point,
                                            struct memory_event *event)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    __u64 allocating = thread->allocating;
    switch (point) {
    case POINT_ALLOCATE:
    case POINT_EXPAND:
        expect_allocation(thread, ctx, point);
        return false;
    case POINT_MALLOC_HOST:
        thread->allocating = ctx->di;
        return false;
    case POINT_ALLOCATED:
        thread->allocating = 0;
        event->change = MEMORY_ARRAY;
        event->identity = allocating;
        event->has_grown = thread->is_growing;
        event->address = allocating ? read_value(__u64, allocating + abi->buffer_data) : 0;
        event->bytes = allocating ? read_value(__u64, allocating + abi->buffer_bytes) : 0;
        return event->address;
    case POINT_MALLOCED:
        thread->allocating = 0;
        event->change = MEMORY_BLOCK;
        event->address = ctx->ax;
        event->bytes = allocating;
        return event->address && allocating;
    case POINT_BORROW:
        event->change = MEMORY_BORROWED;
        event->identity = ctx->di;
        event->address = ctx->si;
        event->bytes = ctx->dx;
        if (*slot_of_constant(hash_of_borrowed(event)) == hash_of_borrowed(event))
            return false;
        event->data_type = read_value(__u32, ctx->di + BUFFER_TYPE);
        return true;
    default:
        event->change = MEMORY_CACHED;
        event->bytes = ctx->cx * TAD_OFFSET_BYTES;
        return true;
    }
}

/* Linux 6.1 refuses a load from the registers at an offset that the compiler has worked out. */
static __always_inline __u64 freed_address(struct pt_regs *ctx, __u32 point)
{
    __u64 first = ctx->di, third = ctx->dx;
    barrier_var(first);
    barrier_var(third);
    if (point == POINT_DELETE)
        return read_value(__u8, first + BUFFER_OWNS) ? read_value(__u64, first) : 0;
    return point == POINT_FREE_HOST ? first : third;
}

/*
 * A thread gets its state when Java first allocates on it. One that only frees gets none, as
 * frees.bpf.h tells the JVM's own threads by that; and nor does a worker of libnd4j's.
 */
static __always_inline struct thread *thread_at(__u32 point, __u64 sp)
{
    struct task_struct *task = bpf_get_current_task_btf();
    struct thread *thread = thread_of(task);
    if (thread || point >= POINT_FREEING_STUB)
        return thread;
    if (point == POINT_ALLOCATING_STUB)
        return recorded_thread();
    struct followed *process = followed_process(task);
    __u32 image = process ? process->image : 0;
    const struct target *target = bpf_map_lookup_elem(&targets, &image);
    return target && target->jvm.thread_sp && find_java_thread(target->jvm.thread_sp, sp)
               ? recorded_thread()
               : 0;
}

SEC("uprobe.s")
int on_memory(struct pt_regs *ctx)
{
    __u64 cookie = bpf_get_attach_cookie(ctx);
    __u32 point = cookie, function = cookie >> 32;
    if (shared.stopping)
        return 0;
    struct thread *thread = thread_at(point, ctx->sp);
    if (thread && !thread->running &&
        (point == POINT_ALLOCATING_STUB || point == POINT_FREEING_STUB ||
         point == POINT_DEALLOCATE))
        note_java_frame(thread, ctx, function);
    if (point == POINT_ALLOCATING_STUB || point == POINT_FREEING_STUB)
        return 0;

    bool frees = point > POINT_FREEING_STUB;
    __u64 freed = frees ? freed_address(ctx, point) : 0;
    if (frees && !freed)
        return 0;
    if (!thread && frees)
        send_free(freed);
    if (!thread)
        return 0;
    begin_change(&thread->change, thread->begin.image);
    thread->change.address = freed;
    if (frees || read_own_change(thread, ctx, point, &thread->change))
        send_change(thread, ctx->sp, function);
    return 0;
}
