// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * An op's scope. Its stack's plan says where a few Java locals are, and their values are the key to
 * names that the recorder has read before. For a new key the recorder is asked as the op begins,
 * but the thread is held only once the op is over. Its frames stay as they are until then.
 */
#pragma once

#include "bpf/wait.bpf.h"

/*
 * Yielding takes the process's mmap lock, which slows a collector that needs it. So a thread that
 * has waited this long for a collection asks to be put to sleep, and the recorder does the rest.
 */
#define SCOPE_PARK_AFTER_NS 5000000ULL

static __always_inline __u64 address_of(const struct thread *thread, const struct place *place)
{
    __u64 frame = at_most(place->frame, SCOPE_FRAMES);
    return place->offset +
           (frame < SCOPE_FRAMES ? thread->java_sp + thread->frame_bases[frame] : 0);
}

/* 0 if it is absent or cannot be read. */
GLOBAL __u64 read_place(struct thread *thread, __u32 kind, __u64 address)
{
    if (!thread || kind == PLACE_NONE)
        return 0;
    if (kind == PLACE_CONSTANT)
        return address;
    if (kind == PLACE_REFERENCE)
        return read_value(__u64, address);
    __u64 value = read_value(__u32, address);
    const struct heap_abi *heap = &thread->target.heap;
    return kind == PLACE_INT || !value ? value : heap->base + (value << heap->shift);
}

static __always_inline __u64 read_local(struct thread *thread, enum local local)
{
    const struct place *place = &thread->plan.places[local];
    return read_place(thread, place->kind, address_of(thread, place));
}

static __always_inline __s32 read_iteration(struct thread *thread, struct known_scope known)
{
    __u64 object = known.iteration ? read_local(thread, LOCAL_COUNTER) : 0;
    if (object && known.holder)
        object =
            read_place(thread, thread->target.heap.compressed ? PLACE_COMPRESSED : PLACE_REFERENCE,
                       object + known.holder);
    __s32 count;
    if (!object || read_user(&count, sizeof count, object + known.iteration))
        return -1;
    return count - thread->plan.counted;
}

/* Whether no object can have moved since this thread last asked. */
GLOBAL int is_heap_still(struct thread *thread)
{
    if (!thread)
        return false;
    const struct heap_abi *heap = &thread->target.heap;
    if (!heap->collector)
        return true;
    bool was_idle = thread->collector_idle;
    __u32 before = thread->scope_key.collections;
    __u8 *bytes = thread->collector;
    bool idle = read_user(bytes, COLLECTOR_BYTES, heap->collector) == 0 && !bytes[0];
    __u32 count = *(__u32 *)(bytes + at_most(heap->collections, COLLECTOR_BYTES - sizeof count));
    thread->collector_idle = idle;
    thread->scope_key.collections = count;
    return was_idle && idle && count == before;
}

static __always_inline struct scope_request *reserve_scope_request(const struct thread *thread,
                                                                   enum request_kind kind)
{
    struct scope_request *request =
        shared.gave_up[RING_REQUESTS] ? 0 : bpf_ringbuf_reserve(&requests, sizeof *request, 0);
    if (!request)
        return 0;
    request->request = (struct request){.kind = kind, .image = thread->begin.image};
    request->request.tid = thread->begin.tid;
    request->op = thread->begin.op;
    request->thread = thread->asks_for_memory ? 0 : thread->serial;
    request->mailbox = thread->guard;
    request->plan = thread->plan;
#pragma unroll
    for (int i = 0; i < LOCALS; i++)
        request->plan.places[i].offset = address_of(thread, &thread->plan.places[i]);
    request->plan.test.object.offset = address_of(thread, &thread->plan.test.object);
    request->plan.test.mark.offset = address_of(thread, &thread->plan.test.mark);
    request->lacks_test = thread->test_state != SCOPE_SETTLED;
    return request;
}

static __always_inline enum scope_state ask_for_scope(struct thread *thread)
{
    struct scope_request *request = reserve_scope_request(thread, REQUEST_SCOPE);
    if (!request)
        return SCOPE_UNREAD;
    __u32 ticket = __sync_fetch_and_add(&shared.last_ticket, 1) + 1;
    mailbox_of(thread)->awaited = request->request.ticket = ticket;
    bpf_ringbuf_submit(request, BPF_RB_FORCE_WAKEUP);
    return SCOPE_ASKED;
}

/* Never waits. Returns the scope's new state. */
GLOBAL int look_up_scope(struct thread *thread)
{
    if (!thread)
        return SCOPE_SETTLED;
    struct scope_key *key = &thread->scope_key;
    key->image = thread->begin.image;
    key->meanings = thread->plan.meanings;
    key->model = read_local(thread, LOCAL_MODEL);
    key->index = read_local(thread, LOCAL_INDEX);
    key->node = read_local(thread, LOCAL_NODE);
    /* Linux 6.1 takes no key or value from a global function's argument. */
    struct scope_key copy = *key;
    const struct known_scope *found = bpf_map_lookup_elem(&scopes, &copy);
    if (!found)
        return is_heap_still(thread) ? ask_for_scope(thread) : SCOPE_UNREAD;
    struct known_scope known = *found;
    __s32 iteration = read_iteration(thread, known);
    if (!is_heap_still(thread))
        return SCOPE_UNREAD;
    thread->begin.scope.names = known.names;
    thread->begin.scope.iteration = iteration;
    return SCOPE_SETTLED;
}

/* Once the stack is identified. */
static __always_inline void begin_scope(struct thread *thread)
{
    thread->begin.scope = (struct op_scope){.phase = thread->plan.phase, .iteration = -1};
    thread->scope_state = thread->plan.meanings ? look_up_scope(thread) : SCOPE_SETTLED;
    /* The first look after a collection only learns of it. */
    if (thread->scope_state == SCOPE_UNREAD)
        thread->scope_state = look_up_scope(thread);
}

static __always_inline enum scope_state take_answer(struct thread *thread)
{
    volatile struct mailbox *mailbox = mailbox_of(thread);
    if (mailbox->answered != mailbox->awaited)
        return SCOPE_ASKED;
    if (mailbox->disturbed)
        return SCOPE_UNREAD;
    struct known_scope known = {mailbox->known.names, mailbox->known.holder,
                                mailbox->known.iteration};
    struct scope_key key = thread->scope_key;
    bpf_map_update_elem(&scopes, &key, &known, BPF_ANY);
    thread->begin.scope.names = known.names;
    thread->begin.scope.iteration = mailbox->iteration;
    return SCOPE_SETTLED;
}

GLOBAL int take_scope_turn(struct thread *thread, struct wait *wait, __u64 patience_ns)
{
    if (!thread || !wait)
        return LOOP_DONE;
    thread->scope_state =
        thread->scope_state == SCOPE_ASKED ? take_answer(thread) : look_up_scope(thread);
    if (thread->scope_state == SCOPE_SETTLED || shared.gave_up[RING_REQUESTS] ||
        wait->silent_ns > SILENCE_LIMIT_NS || wait->waited_ns > WAIT_LIMIT_NS ||
        (!thread->collector_idle && wait->waited_ns > patience_ns))
        return LOOP_DONE;
    yield_once(wait);
    return LOOP_ON;
}

struct scope_wait {
    struct wait wait;
    struct thread *thread;
    __u64 patience_ns; /* with a collection */
};

static long each_scope_turn(__u32 index, struct scope_wait *waiting)
{
    return take_scope_turn(waiting->thread, &waiting->wait, waiting->patience_ns) ? LOOP_DONE
                                                                                  : LOOP_ON;
}

/* Returns whether the scope is settled. */
GLOBAL int await_scope(struct thread *thread, __u64 patience_ns)
{
    if (!thread)
        return false;
    struct scope_wait waiting = {begin_wait(), thread, patience_ns};
    bpf_loop(TURNS_A_LOOP, each_scope_turn, &waiting, 0);
    mailbox_of(thread)->awaited = 0;
    if (waiting.wait.silent_ns > SILENCE_LIMIT_NS)
        shared.gave_up[RING_EVENTS] = shared.gave_up[RING_REQUESTS] = true;
    if (thread->scope_state == SCOPE_SETTLED)
        return true;
    thread->scope_state = SCOPE_UNREAD;
    return false;
}

/* True if the thread will stop as it leaves the probe, until the recorder has read its scope. */
GLOBAL int leave_scope_to_recorder(struct thread *thread)
{
    struct scope_request *request = thread ? reserve_scope_request(thread, REQUEST_LATE_SCOPE) : 0;
    if (!request)
        return false;
    if (hold(&request->request) != HOLD_STOPS)
        return false;
    __sync_fetch_and_add(&shared.late_scopes, 1);
    mailbox_of(thread)->parked_after = thread->begin.op + 1;
    return true;
}

/*
 * Holds the thread until the recorder has answered, and any collection is over. It `may_sleep` if
 * the op is over, and no breakpoint can want to stop it.
 */
GLOBAL int settle_scope(struct thread *thread, int may_sleep)
{
    if (!thread || thread->scope_state == SCOPE_SETTLED)
        return 0;
    bool settled = may_sleep && await_scope(thread, SCOPE_PARK_AFTER_NS);
    if (settled || !may_sleep || !leave_scope_to_recorder(thread)) {
        settled = settled || await_scope(thread, WAIT_LIMIT_NS);
        struct scope_event event = {.scope = thread->begin.scope};
        if (!settled || (thread->open && !send(thread, EVENT_SCOPE, &event.event, sizeof event)))
            __sync_fetch_and_add(&shared.unnamed_scopes, 1);
    }
    thread->scope_state = SCOPE_SETTLED;
    return 0;
}
