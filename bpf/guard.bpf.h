// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* The op's side of a guard: saying how long it needs frees to wait. frees.bpf.h has the other. */
#pragma once

#include "bpf/state.bpf.h"

#define TASK_RUNNING 0
#define TASK_TRACED 0x8

/*
 * An op that runs for this many times its delay was that much more at risk by itself. So its guard
 * can end before it does, and one that hangs keeps no memory for ever.
 */
#define GUARD_DELAYS 16
#define LONGEST_GUARD_NS 5000000000ULL

static __always_inline volatile struct guard *guard_at(__u64 slot)
{
    return &shared.guards[at_most(slot, MAX_GUARDS - 1)];
}

struct claim {
    __u32 image, slot;
};

static long try_guard(__u32 slot, struct claim *claim)
{
    volatile struct guard *guard = guard_at(slot);
    if (__sync_val_compare_and_swap(&guard->image, 0, claim->image))
        return LOOP_ON;
    if (!guard->task)
        __sync_fetch_and_add(&shared.guards_used, 1);
    guard->task = bpf_get_current_task();
    claim->slot = slot;
    return LOOP_DONE;
}

/* The slot of a guard for the current thread, or MAX_GUARDS if all are taken. */
static __always_inline __u32 claim_guard(__u32 image)
{
    struct claim claim = {image, MAX_GUARDS};
    bpf_loop(MAX_GUARDS, try_guard, &claim, 0);
    return claim.slot;
}

static __always_inline void return_guard(__u32 slot)
{
    guard_at(slot)->until_ns = 0;
    guard_at(slot)->image = 0;
}

static __always_inline void guard_for(const struct thread *thread, __u64 duration_ns)
{
    guard_at(thread->guard)->until_ns = bpf_ktime_get_ns() + duration_ns;
}

static __always_inline void guard_while_delayed(const struct thread *thread)
{
    guard_at(thread->guard)->until_ns = GUARD_DELAYED;
}

/* The op gets to run. Traced calls go on delaying it. */
static __always_inline void guard_after_delay(const struct thread *thread)
{
    __u64 span_ns = GUARD_DELAYS * (bpf_ktime_get_ns() - thread->stub_entry_ns);
    bool traced = thread->open && thread->begin.traced;
    guard_for(thread, traced ? LONGEST_GUARD_NS : at_most(span_ns, LONGEST_GUARD_NS));
}

/* A guard does not run out while its thread waits for a core. */
static __always_inline void suspend_guard(struct thread *thread)
{
    __u64 until_ns = guard_at(thread->guard)->until_ns, now = bpf_ktime_get_ns();
    if (until_ns == GUARD_DELAYED || until_ns <= now)
        return;
    thread->guard_left_ns = until_ns - now;
    guard_while_delayed(thread);
}

static __always_inline void resume_guard(struct thread *thread)
{
    if (thread->guard_left_ns)
        guard_for(thread, thread->guard_left_ns);
    thread->guard_left_ns = 0;
}

static __always_inline void end_guard(const struct thread *thread)
{
    guard_at(thread->guard)->ended_ns = bpf_ktime_get_ns();
    guard_at(thread->guard)->until_ns = 0;
}
