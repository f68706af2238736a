// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Holding the current thread for the recorder: until a ring has room, or a request has its answer.
 *
 * A sleepable probe cannot sleep, so a wait spins and yields. It ends early if the recorder shows
 * no pulse, and after one such failure no thread waits again until the recorder is back.
 */
#pragma once

#include "bpf/state.bpf.h"

#define WAIT_LIMIT_NS 20000000000ULL
/* A longer gap between two turns is the machine standing still, and the recorder with it. */
#define LONGEST_TURN_NS 100000000ULL
#define TURNS_A_LOOP (1 << 23) /* the most that bpf_loop() takes */
#define LOOPS_A_WAIT 256

/* Kept free by waiting, for threads that saw room at the same time and events that cannot wait. */
#define EVENTS_SLACK (8 << 20)
#define REQUESTS_SLACK (2 << 20)
/* Kept free besides by waiting after an op, where that delays no op, for the inputs of the next. */
#define INPUTS_SLACK (16 << 20)
#define WAKE_COLLECTOR_BYTES (256 << 10)

struct wait {
    __u64 user_address; /* of any byte that the thread can read */
    __u64 last_ns, waited_ns, silent_ns, pulse;
    __u32 ring;
    __u32 ticket; /* 0 to wait for room */
    __u64 slack;
};

static __always_inline struct wait begin_wait(void)
{
    struct pt_regs *registers = (struct pt_regs *)bpf_task_pt_regs(bpf_get_current_task_btf());
    struct wait wait = {.last_ns = bpf_ktime_get_ns()};
    bpf_probe_read_kernel(&wait.user_address, sizeof wait.user_address, &registers->sp);
    return wait;
}

static __always_inline void yield_once(struct wait *wait)
{
    /* This helper has a rescheduling point. Without it the recorder could starve on our core. */
    char byte;
    bpf_copy_from_user_task(&byte, 1, (void *)wait->user_address, bpf_get_current_task_btf(), 0);

    __u64 now = bpf_ktime_get_ns(), turn = now - wait->last_ns, pulse = shared.pulse;
    wait->last_ns = now;
    wait->waited_ns += turn;
    wait->silent_ns = pulse == wait->pulse ? wait->silent_ns + at_most(turn, LONGEST_TURN_NS) : 0;
    wait->pulse = pulse;
}

static __always_inline bool is_ready(__u32 ring, __u32 ticket, __u64 slack)
{
    if (ticket)
        return shared.answers[ticket % HOLD_SLOTS] >> 32 == ticket;
    if (ring == RING_EVENTS)
        return bpf_ringbuf_query(&events, BPF_RB_AVAIL_DATA) < EVENTS_BYTES - slack;
    return bpf_ringbuf_query(&requests, BPF_RB_AVAIL_DATA) < REQUESTS_BYTES - slack;
}

static __always_inline bool is_over(const struct wait *wait)
{
    return wait->silent_ns > SILENCE_LIMIT_NS || wait->waited_ns > WAIT_LIMIT_NS ||
           shared.gave_up[wait->ring % RINGS] || is_ready(wait->ring, wait->ticket, wait->slack);
}

GLOBAL int take_turn(struct wait *wait)
{
    if (!wait || is_over(wait))
        return LOOP_DONE;
    yield_once(wait);
    return LOOP_ON;
}

static long each_turn(__u32 index, struct wait *wait)
{
    return take_turn(wait) ? LOOP_DONE : LOOP_ON;
}

static long each_loop(__u32 index, struct wait *wait)
{
    bpf_loop(TURNS_A_LOOP, each_turn, wait, 0);
    return is_over(wait) ? LOOP_DONE : LOOP_ON;
}

/* Returns whether the room, or the answer to a ticket, is there. */
GLOBAL int await(__u32 ring, __u32 ticket, __u64 slack)
{
    if (is_ready(ring, ticket, slack))
        return true;
    struct wait wait = begin_wait();
    wait.ring = ring;
    wait.ticket = ticket;
    wait.slack = slack;
    bpf_loop(LOOPS_A_WAIT, each_loop, &wait, 0);
    if (is_ready(ring, ticket, slack))
        return true;
    shared.gave_up[ring % RINGS] = true;
    /* A silent recorder serves neither ring, and one op must not wait that out twice. */
    if (wait.silent_ns > SILENCE_LIMIT_NS)
        shared.gave_up[RING_EVENTS] = shared.gave_up[RING_REQUESTS] = true;
    return false;
}

static __always_inline bool await_room(void)
{
    return await(RING_EVENTS, 0, EVENTS_SLACK);
}

/* Whether a request may be made now. */
static __always_inline bool await_recorder(void)
{
    return !shared.gave_up[RING_REQUESTS] && await(RING_REQUESTS, 0, REQUESTS_SLACK);
}

/* Submits a reserved request and waits. Returns the answer, or 0 if none came. */
static __always_inline __u32 hold(struct request *request)
{
    __u32 ticket = __sync_fetch_and_add(&shared.last_ticket, 1) + 1;
    request->ticket = ticket;
    bpf_ringbuf_submit(request, BPF_RB_FORCE_WAKEUP);
    await(RING_REQUESTS, ticket, 0);
    __u64 answer = shared.answers[ticket % HOLD_SLOTS];
    if (answer >> 32 == ticket)
        return (__u32)answer;
    __sync_fetch_and_add(&shared.failed_holds, 1);
    return 0;
}

/* A wake-up costs more than a small op, so the collector sleeps until there is work worth it. */
static __always_inline __u64 event_flags(void)
{
    if (!shared.collector_asleep ||
        bpf_ringbuf_query(&events, BPF_RB_AVAIL_DATA) < WAKE_COLLECTOR_BYTES)
        return BPF_RB_NO_WAKEUP;
    shared.collector_asleep = false;
    return BPF_RB_FORCE_WAKEUP;
}

/* An op that takes an id and is not sent leaves a gap, and so counts as lost. */
static __always_inline __u64 take_op_id(void)
{
    return __sync_fetch_and_add(&shared.next_op, 1);
}

/* Does not wait: call await_room() first where the probe can sleep and the event can be spared. */
static __always_inline bool send(const struct thread *thread, enum event_kind kind,
                                 struct event *event, __u64 size)
{
    event->kind = kind;
    event->thread = thread->serial;
    return bpf_ringbuf_output(&events, event, size, event_flags()) == 0;
}

static __always_inline void send_memory_event(struct memory_event *event)
{
    event->event.kind = EVENT_MEMORY;
    event->time_ns = bpf_ktime_get_ns();
    event->lost = shared.lost_memory_events;
    if (bpf_ringbuf_output(&events, event, sizeof *event, event_flags()))
        __sync_fetch_and_add(&shared.lost_memory_events, 1);
}
