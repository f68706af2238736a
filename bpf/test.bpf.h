// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * An op's test. The recorder's answer comes with a few words of the JVM's memory to watch, and
 * holds for the thread's later ops until one of them changes. As with scopes, the recorder is asked
 * as an op begins, and the thread is held only once it is over.
 */
#pragma once

#include "bpf/scope.bpf.h"

/* False during a collection. */
static __always_inline bool count_collections(struct thread *thread, __u32 *count)
{
    const struct heap_abi *heap = &thread->target.heap;
    __u8 *bytes = thread->collector;
    *count = 0;
    if (!heap->collector)
        return true;
    if (read_user(bytes, COLLECTOR_BYTES, heap->collector) || bytes[0])
        return false;
    *count = *(__u32 *)(bytes + at_most(heap->collections, COLLECTOR_BYTES - sizeof *count));
    return true;
}

GLOBAL int is_test_known(struct thread *thread)
{
    if (!thread)
        return false;
    const struct test_plan *plan = &thread->plan.test;
    const struct known_test *known = &thread->known_test;
    __u32 kind = plan->object.kind, collections;
    __u64 address = address_of(thread, &plan->object);
    if (known->role != plan->role)
        return false;
    if (plan->role == ROLE_WORKER) {
        if (known->epoch != shared.test_epoch || bpf_ktime_get_ns() > known->until_ns ||
            (known->mark_address && read_value(__u64, known->mark_address) != known->mark))
            return false;
        kind = known->place.kind;
        address = known->place.offset;
    }
    return kind == PLACE_NONE ||
           (read_place(thread, kind, address) == known->object &&
            count_collections(thread, &collections) && collections == known->collections);
}

/* Never waits. Returns the test's new state. */
GLOBAL int ask_for_test(struct thread *thread)
{
    __u32 collections;
    if (!thread || !count_collections(thread, &collections))
        return SCOPE_UNREAD;
    struct scope_request *request = reserve_scope_request(thread, REQUEST_TEST);
    if (!request)
        return SCOPE_UNREAD;
    __u32 ticket = __sync_fetch_and_add(&shared.last_ticket, 1) + 1;
    mailbox_of(thread)->test.awaited = request->request.ticket = ticket;
    bpf_ringbuf_submit(request, BPF_RB_FORCE_WAKEUP);
    return SCOPE_ASKED;
}

/* Once the stack is identified. */
static __always_inline void begin_test(struct thread *thread)
{
    thread->begin.test = 0;
    thread->test_state = SCOPE_SETTLED;
    if (!shared.test_epoch || thread->plan.test.role == ROLE_NONE)
        return;
    if (is_test_known(thread))
        thread->begin.test = thread->known_test.number;
    else
        thread->test_state = ask_for_test(thread);
}

static __always_inline enum scope_state take_test(struct thread *thread)
{
    volatile struct test_mailbox *mailbox = &mailbox_of(thread)->test;
    if (mailbox->answered != mailbox->awaited)
        return SCOPE_ASKED;
    bpf_probe_read_kernel(&thread->known_test, sizeof thread->known_test, (void *)&mailbox->known);
    return thread->known_test.role == ROLE_NONE ? SCOPE_UNREAD : SCOPE_SETTLED;
}

GLOBAL int take_test_turn(struct thread *thread, struct wait *wait, __u64 patience_ns)
{
    if (!thread || !wait)
        return LOOP_DONE;
    bool had_asked = thread->test_state == SCOPE_ASKED;
    thread->test_state = had_asked ? take_test(thread) : ask_for_test(thread);
    bool cannot_ask = !had_asked && thread->test_state == SCOPE_UNREAD;
    if (thread->test_state == SCOPE_SETTLED || shared.gave_up[RING_REQUESTS] ||
        wait->silent_ns > SILENCE_LIMIT_NS || wait->waited_ns > WAIT_LIMIT_NS ||
        (cannot_ask && wait->waited_ns > patience_ns))
        return LOOP_DONE;
    yield_once(wait);
    return LOOP_ON;
}

static long each_test_turn(__u32 index, struct scope_wait *waiting)
{
    return take_test_turn(waiting->thread, &waiting->wait, waiting->patience_ns) ? LOOP_DONE
                                                                                 : LOOP_ON;
}

/* Returns whether the test is settled, and has then sent it. */
GLOBAL int await_test(struct thread *thread, __u64 patience_ns)
{
    if (!thread)
        return false;
    struct scope_wait waiting = {begin_wait(), thread, patience_ns};
    bpf_loop(TURNS_A_LOOP, each_test_turn, &waiting, 0);
    mailbox_of(thread)->test.awaited = 0;
    if (waiting.wait.silent_ns > SILENCE_LIMIT_NS)
        shared.gave_up[RING_EVENTS] = shared.gave_up[RING_REQUESTS] = true;
    if (thread->test_state != SCOPE_SETTLED) {
        thread->test_state = SCOPE_UNREAD;
        return false;
    }
    struct test_event event = {.test = thread->known_test.number};
    if (thread->open && !send(thread, EVENT_TEST, &event.event, sizeof event))
        __sync_fetch_and_add(&shared.unnamed_scopes, 1);
    return true;
}

/* As settle_scope(). A thread that sleeps through a collection leaves both to the recorder. */
static __always_inline int settle_test_and_scope(struct thread *thread, int may_sleep)
{
    bool settled = thread->test_state == SCOPE_SETTLED ||
                   (may_sleep && await_test(thread, SCOPE_PARK_AFTER_NS));
    if (!settled && may_sleep && leave_scope_to_recorder(thread)) {
        mailbox_of(thread)->awaited = 0;
        thread->scope_state = SCOPE_SETTLED;
    } else if (!settled && !await_test(thread, WAIT_LIMIT_NS)) {
        __sync_fetch_and_add(&shared.unnamed_scopes, 1);
    }
    thread->test_state = SCOPE_SETTLED;
    return settle_scope(thread, may_sleep);
}
