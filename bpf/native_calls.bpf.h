// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Calls of libnd4j's own functions, from a probe on each entry and on each `ret`. A tail call or an
 * exception passes no `ret`, so a thread's traced frames are kept and checked against its stack.
 */
#pragma once

#include "bpf/processes.bpf.h"

/* glibc's struct pthread, to which `fs` points. */
#define THREAD_BLOCK_WORDS 288

struct caller {
    struct call_event event;
    __u64 op; /* 1 + the id of the op that its frames belong to, on an op's own thread */
    __u64 sp, enters;
    __u64 thread_block, openmp_begin, openmp_end;
    __u64 depth;
    struct call_frame {
        __u64 sp, return_address;
    } frames[MAX_CALL_DEPTH];
};

struct {
    __uint(type, BPF_MAP_TYPE_TASK_STORAGE);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __type(key, int);
    __type(value, struct caller);
} callers SEC(".maps");

struct slot {
    __u64 image, address;
};

/* For each slot of libnd4j's pool, the stack pointer of the thread that last put a task in it. */
struct {
    __uint(type, BPF_MAP_TYPE_LRU_HASH);
    __uint(max_entries, 16384);
    __type(key, struct slot);
    __type(value, __u64);
} tasks SEC(".maps");

/*
 * A thread's block holds its start routine, and next its argument. libgomp's points into the stack
 * of the thread that started the team, which is the only one that the worker ever serves.
 */
static long find_openmp_master(__u32 word, struct caller **context)
{
    struct caller *caller = *context;
    __u64 address = caller->thread_block + word * sizeof(__u64);
    __u64 routine = read_value(__u64, address);
    if (routine < caller->openmp_begin || routine >= caller->openmp_end)
        return LOOP_ON;
    caller->event.served = read_value(__u64, address + sizeof(__u64));
    return LOOP_DONE;
}

static __always_inline struct caller *current_caller(struct task_struct *task)
{
    struct caller *caller = bpf_task_storage_get(&callers, task, 0, 0);
    if (caller)
        return caller;
    struct followed *process = followed_process(task);
    __u32 image = process ? process->image : 0;
    struct target *target = bpf_map_lookup_elem(&targets, &image);
    caller = target ? bpf_task_storage_get(&callers, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE) : 0;
    if (!caller)
        return 0;
    caller->event =
        (struct call_event){{.kind = EVENT_CALL}, .image = image, .tid = visible_id(task)};
    caller->thread_block = BPF_CORE_READ(task, thread.fsbase);
    caller->openmp_begin = target->openmp_begin;
    caller->openmp_end = target->openmp_end;
    struct caller *context = caller;
    bpf_loop(THREAD_BLOCK_WORDS, find_openmp_master, &context, 0);
    return caller;
}

static __always_inline struct call_frame *frame_at(struct caller *caller, __u64 depth)
{
    return &caller->frames[at_most(depth, MAX_CALL_DEPTH - 1)];
}

/* A frame above this one may be gone too, if untraced calls have since gone deeper than it was. */
static long drop_left_frame(__u32 index, struct caller **context)
{
    struct caller *caller = *context;
    const struct call_frame *top = frame_at(caller, caller->depth - 1);
    if (!caller->depth || (top->sp == caller->sp && !caller->enters) ||
        (top->sp > caller->sp && read_value(__u64, top->sp) == top->return_address))
        return LOOP_DONE;
    caller->depth--;
    return LOOP_ON;
}

/* Both probes sit where the stack pointer is at the return address. */
SEC("uprobe.s")
int on_call(struct pt_regs *ctx)
{
    struct task_struct *task = bpf_get_current_task_btf();
    struct thread *thread = thread_in_op(task);
    if (shared.calls_off || shared.stopping || (thread && !(thread->open && thread->begin.traced)))
        return 0;
    struct caller *caller = current_caller(task);
    if (!caller || (!thread && !caller->event.served))
        return 0;
    __u64 cookie = bpf_get_attach_cookie(ctx), op = thread ? thread->begin.op + 1 : 0;
    if (caller->op != op)
        caller->depth = 0;
    caller->op = op;
    caller->sp = ctx->sp;
    caller->enters = cookie & CALL_ENTERS;
    struct caller *context = caller;
    bpf_loop(MAX_CALL_DEPTH, drop_left_frame, &context, 0);

    if (!caller->enters) {
        if (!caller->depth || frame_at(caller, caller->depth - 1)->sp != caller->sp)
            return 0;
        caller->depth--;
    }
    struct call_event *event = &caller->event;
    event->event.thread = thread ? thread->serial : 0;
    event->cookie = cookie;
    event->depth = caller->depth;
    if (!(cookie & CALL_RETURNS) && caller->depth < MAX_CALL_DEPTH) {
        __u64 return_address = read_value(__u64, caller->sp);
        *frame_at(caller, caller->depth++) = (struct call_frame){caller->sp, return_address};
    }
    event->time_ns = bpf_ktime_get_ns();
    if (thread)
        guard_while_delayed(thread);
    if (!await_room() || bpf_ringbuf_output(&events, event, sizeof *event, event_flags()))
        __sync_fetch_and_add(&shared.lost_call_events, 1);
    if (thread)
        guard_after_delay(thread);
    return 0;
}

/* On CallableInterface::fill(), which gives a worker its task, and on execute(), which runs it. */
SEC("uprobe.s")
int on_task(struct pt_regs *ctx)
{
    struct caller *caller = current_caller(bpf_get_current_task_btf());
    if (!caller)
        return 0;
    struct slot slot = {caller->event.image, ctx->di};
    __u64 sp = ctx->sp;
    if (bpf_get_attach_cookie(ctx) == TASK_GIVEN) {
        bpf_map_update_elem(&tasks, &slot, &sp, BPF_ANY);
    } else {
        const __u64 *giver = bpf_map_lookup_elem(&tasks, &slot);
        caller->event.served = giver ? *giver : 0;
    }
    return 0;
}
