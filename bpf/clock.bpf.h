// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Timing an op, and holding it for breakpoints, whose time does not count. */
#pragma once

#include "bpf/guard.bpf.h"
#include "bpf/wait.bpf.h"

static __always_inline struct clock_event read_clock(const struct thread *thread, __u64 time_ns,
                                                     int status)
{
    return (struct clock_event){.time_ns = time_ns,
                                .off_cpu_ns = thread->off_cpu_ns,
                                .asleep_ns = thread->asleep_ns,
                                .partial = thread->partial,
                                .failed = thread->failed,
                                .foreign_throw = thread->foreign_throw,
                                .status = status};
}

static __always_inline void send_clock(struct thread *thread, enum event_kind kind, __u64 time_ns,
                                       int status)
{
    struct clock_event clock = read_clock(thread, time_ns, status);
    if (!send(thread, kind, &clock.event, sizeof clock))
        thread->partial = true;
}

static __always_inline void start_clock(struct thread *thread)
{
    thread->off_cpu_ns = thread->asleep_ns = 0;
    send_clock(thread, EVENT_START, bpf_ktime_get_ns(), 0);
}

/* Sends the clock and waits. True if the recorder will stop the thread as it leaves the probe. */
static __always_inline bool hold_op(struct thread *thread, enum event_kind kind, __u64 time_ns,
                                    int status)
{
    struct clock_event clock = read_clock(thread, time_ns, status);
    clock.event = (struct event){kind, thread->serial};
    __u32 ticket = clock.ticket = __sync_fetch_and_add(&shared.last_ticket, 1) + 1;
    volatile __u64 *slot = &shared.answers[at_most(ticket % HOLD_SLOTS, HOLD_SLOTS - 1)];
    *slot = ticket;
    if (bpf_ringbuf_output(&events, &clock, sizeof clock, BPF_RB_FORCE_WAKEUP) == 0)
        await(RING_EVENTS, ticket, 0);
    /* In one step, so that the recorder knows whether its answer came in time. */
    __u64 answer = __sync_lock_test_and_set(slot, 0);
    return answer >> 32 == ticket && (__u32)answer == HOLD_STOPS;
}

/* The kernel's own count of CPU time moves in ticks, which is too coarse for one op. */
SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool preempt, struct task_struct *previous, struct task_struct *next,
             unsigned int state)
{
    struct thread *leaving = thread_in_op(previous), *coming = thread_in_op(next);
    if (leaving) {
        leaving->switched_out_ns = bpf_ktime_get_ns();
        leaving->asleep = !preempt && state;
        leaving->stopped = leaving->will_stop && !preempt && state & TASK_TRACED;
        if (!leaving->asleep)
            suspend_guard(leaving);
    }
    if (coming && coming->stopped) {
        coming->will_stop = coming->stopped = false;
        start_clock(coming);
        guard_after_delay(coming);
    } else if (coming) {
        resume_guard(coming);
        __u64 away_ns = bpf_ktime_get_ns() - coming->switched_out_ns;
        coming->off_cpu_ns += away_ns;
        coming->asleep_ns += coming->asleep ? away_ns : 0;
    }
    return 0;
}
