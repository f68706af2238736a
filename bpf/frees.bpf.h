// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Keeping the memory of a delayed op from being freed.
 *
 * Once its caller is compiled, nothing in Java keeps an op's temporary arguments alive, such as a
 * broadcast's dimensions. By itself the op reads them within microseconds, sooner than a collection
 * can have them freed. One that a probe has delayed would lose that race. So a thread that is about
 * to free what a collection found waits here for the guard of every op that is in flight.
 */
#pragma once

#include "bpf/processes.bpf.h"

/* A wait that lasts longer is handed to the recorder, which can make the thread sleep. */
#define PARK_AFTER_NS 200000000ULL
/* It must outlast the waits of the op. */
#define FREES_WAIT_LIMIT_NS (3 * WAIT_LIMIT_NS)
#define FREES_SILENCE_LIMIT_NS (3 * SILENCE_LIMIT_NS)
/* The CPU time that takes a thread from its last use of an argument to the op, with a margin. */
#define WAY_TO_OP_NS 1000000ULL

struct frees_wait {
    struct wait wait;
    __u64 since_ns, limit_ns;
    __u64 first_runtime_ns; /* of the thread of `slot`, or 0 */
    __u32 image, slot, point;
};

static __always_inline unsigned state_of(const volatile struct guard *guard)
{
    const struct task_struct *task = (const void *)guard->task;
    return BPF_CORE_READ(task, __state);
}

/*
 * A collection may have stopped a thread just before its op, with an argument already dead. The
 * frees come well after this probe, so such a thread gets the time to arrive.
 */
static __always_inline bool may_be_on_its_way(struct frees_wait *frees,
                                              const volatile struct guard *guard)
{
    const struct task_struct *task = (const void *)guard->task;
    if (frees->point != FREES_FOUND || frees->wait.waited_ns >= PARK_AFTER_NS / 2 ||
        state_of(guard) != TASK_RUNNING)
        return false;
    __u64 runtime_ns = BPF_CORE_READ(task, se.sum_exec_runtime);
    frees->first_runtime_ns = frees->first_runtime_ns ?: runtime_ns;
    return runtime_ns - frees->first_runtime_ns < WAY_TO_OP_NS;
}

static __always_inline bool are_guards_over(const struct frees_wait *frees)
{
    return frees->slot >= shared.guards_used;
}

static __always_inline bool is_frees_wait_over(const struct frees_wait *frees)
{
    return are_guards_over(frees) || frees->wait.waited_ns > frees->limit_ns ||
           frees->wait.silent_ns > FREES_SILENCE_LIMIT_NS;
}

GLOBAL int take_frees_turn(struct frees_wait *frees)
{
    if (!frees || is_frees_wait_over(frees))
        return LOOP_DONE;
    const volatile struct guard *guard = guard_at(frees->slot);
    __u64 until_ns = guard->until_ns;
    if (guard_applies(guard, frees->image, frees->since_ns) &&
        (until_ns ? frees->wait.last_ns < until_ns : may_be_on_its_way(frees, guard))) {
        yield_once(&frees->wait);
        /* A silent recorder lets go of every op but one that it has stopped. */
        if (state_of(guard) & TASK_TRACED)
            frees->wait.silent_ns = 0;
    } else {
        frees->slot++;
        frees->first_runtime_ns = 0;
    }
    return LOOP_ON;
}

static long each_frees_turn(__u32 index, struct frees_wait *frees)
{
    return take_frees_turn(frees) ? LOOP_DONE : LOOP_ON;
}

static long each_frees_loop(__u32 index, struct frees_wait *frees)
{
    bpf_loop(TURNS_A_LOOP, each_frees_turn, frees, 0);
    return is_frees_wait_over(frees) ? LOOP_DONE : LOOP_ON;
}

static __always_inline bool await_guards(struct frees_wait *frees, __u64 limit_ns)
{
    frees->limit_ns = limit_ns;
    bpf_loop(LOOPS_A_WAIT, each_frees_loop, frees, 0);
    return are_guards_over(frees);
}

/* True if the thread will stop as it leaves the probe, until the guards are over. */
static __always_inline bool ask_to_park(const struct frees_wait *frees)
{
    struct park_request *park =
        await_recorder() ? bpf_ringbuf_reserve(&requests, sizeof *park, 0) : 0;
    if (!park)
        return false;
    park->request = (struct request){.kind = REQUEST_PARK, .image = frees->image};
    park->since_ns = frees->since_ns;
    park->request.tid = visible_id(bpf_get_current_task_btf());
    return hold(&park->request) == HOLD_STOPS;
}

/* How many collections the JVM has begun, or 0 if that is not known. */
static __always_inline __u32 collections_of(__u32 image)
{
    const struct target *target = bpf_map_lookup_elem(&targets, &image);
    return target && target->heap.collector
               ? read_value(__u32, target->heap.collector + target->heap.collections)
               : 0;
}

/* HotSpot counts those that cover the old generation in the next field. One more, or else 0. */
static __always_inline __u32 full_collections_of(__u32 image)
{
    const struct target *target = bpf_map_lookup_elem(&targets, &image);
    return target && target->heap.collector
               ? 1 + read_value(__u32,
                                target->heap.collector + target->heap.collections + sizeof(__u32))
               : 0;
}

/* The cookie is an enum frees_point. */
SEC("uprobe.s")
int on_frees(struct pt_regs *ctx)
{
    struct task_struct *task = bpf_get_current_task_btf();
    __u32 point = bpf_get_attach_cookie(ctx);
    /* A thread that runs ops frees only what the program tells it to. */
    if ((point == FREES_ONE && thread_of(task)) || shared.frees_gave_up)
        return 0;
    struct followed *process = followed_process(task);
    if (!process)
        return 0;
    /* The first frees after a collection stand in for the handing over. */
    __u32 collections = point == FREES_ONE ? collections_of(process->image) : 0;
    bool is_first = collections && collections != process->awaited_collections;
    struct frees_wait frees = {begin_wait(), .image = process->image,
                               .point = is_first ? FREES_FOUND : point};
    frees.since_ns = frees.wait.last_ns;
    if (capture.follow_memory && frees.point != FREES_ONE)
        send_memory_event(&(struct memory_event){
            .change = frees.point == FREES_FOUND ? MEMORY_COLLECTED : MEMORY_AT_LIMIT,
            .bytes = full_collections_of(frees.image),
            .image = frees.image});
    if (!await_guards(&frees, PARK_AFTER_NS) && !ask_to_park(&frees) &&
        !await_guards(&frees, FREES_WAIT_LIMIT_NS))
        shared.frees_gave_up = true;
    if (is_first)
        process->awaited_collections = collections;
    return 0;
}
