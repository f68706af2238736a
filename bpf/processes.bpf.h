// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Following the processes of the run, and catching their libraries as they load. */
#pragma once

#include "bpf/failures.bpf.h"
#include "bpf/guard.bpf.h"

#define MAX_NAMESPACE_DEPTH 32
/* No JVM gets from its first thread to an op in less. */
#define SOONEST_OP_NS 150000000ULL

/* A task's id as the recorder sees it, or 0 if it is outside the recorder's pid namespace. */
static __always_inline __u32 visible_id(struct task_struct *task)
{
    struct pid *pid = BPF_CORE_READ(task, thread_pid);
    __u32 depth = BPF_CORE_READ(pid, level);
    const char *numbers = (const char *)pid + bpf_core_field_offset(pid->numbers);
    for (__u64 level = 0; level <= MAX_NAMESPACE_DEPTH && level <= depth; level++) {
        const struct upid *number =
            (const void *)(numbers + level * bpf_core_type_size(struct upid));
        if (BPF_CORE_READ(number, ns, ns.inum) == capture.pid_namespace)
            return BPF_CORE_READ(number, nr);
    }
    return 0;
}

static __always_inline __u32 visible_pid(struct task_struct *task)
{
    return visible_id(BPF_CORE_READ(task, group_leader));
}

static __always_inline struct followed *followed_process(struct task_struct *task)
{
    __u32 pid = visible_pid(task);
    return bpf_map_lookup_elem(&followed, &pid);
}

static __always_inline struct followed new_image(void)
{
    return (struct followed){.image = __sync_fetch_and_add(&shared.last_image, 1) + 1};
}

/* The recorder also looks by itself now and then, so nothing depends on this getting through. */
static __always_inline void ask_to_look(void)
{
    struct request request = {.kind = REQUEST_LOOK};
    bpf_ringbuf_output(&requests, &request, sizeof request, BPF_RB_FORCE_WAKEUP);
}

static __always_inline void forget_thread(struct task_struct *task)
{
    struct thread *thread = thread_of(task);
    if (!thread)
        return;
    open_dying_op(thread);
    struct thread_exit_event exit = {
        .time_ns = bpf_ktime_get_ns(), .in_op = thread->open, .wait_status = task->exit_code};
    send(thread, EVENT_THREAD_EXIT, &exit.event, sizeof exit);
    return_guard(thread->guard);
    bpf_task_storage_delete(&threads, task);
}

static __always_inline void end_image(const struct followed *process)
{
    if (process->threaded_ns && bpf_ktime_get_ns() - process->threaded_ns > SOONEST_OP_NS &&
        !bpf_map_lookup_elem(&watched, &process->image))
        __sync_fetch_and_add(&shared.unwatched_processes, 1);
}

SEC("tp_btf/sched_process_fork")
int BPF_PROG(on_fork, struct task_struct *parent, struct task_struct *child)
{
    struct followed *process = followed_process(parent);
    if (!process)
        return 0;
    if (child->tgid != parent->tgid) {
        __u32 pid = visible_pid(child);
        struct followed image = new_image();
        if (bpf_map_update_elem(&followed, &pid, &image, BPF_ANY))
            __sync_fetch_and_add(&shared.unfollowed, 1);
    } else if (!process->threaded_ns) {
        process->threaded_ns = bpf_ktime_get_ns();
        ask_to_look();
    }
    return 0;
}

SEC("tp_btf/sched_process_exec")
int BPF_PROG(on_exec, struct task_struct *task)
{
    forget_thread(task);
    struct followed *process = followed_process(task);
    if (process) {
        end_image(process);
        *process = new_image();
    }
    return 0;
}

SEC("tp_btf/sched_process_exit")
int BPF_PROG(on_exit, struct task_struct *task)
{
    forget_thread(task);
    if (BPF_CORE_READ(task, signal, live.counter))
        return 0;
    __u32 pid = visible_pid(task);
    struct followed *process = bpf_map_lookup_elem(&followed, &pid);
    if (process) {
        /* Two threads can both find that they are the last. */
        end_image(process);
        process->threaded_ns = 0;
        bpf_map_delete_elem(&followed, &pid);
        ask_to_look();
    }
    return 0;
}

/* Holds the thread while the recorder probes what is new. `symbol` is the address of a name, or 0.
 */
static __always_inline int hold_for_probes(enum request_kind kind, __u64 symbol)
{
    struct task_struct *task = bpf_get_current_task_btf();
    struct followed *process = followed_process(task);
    if (!process || shared.stopping)
        return 0;
    __u32 image = process->image;
    struct lookup_request *lookup =
        await_recorder() ? bpf_ringbuf_reserve(&requests, sizeof *lookup, 0) : 0;
    if (lookup) {
        lookup->request = (struct request){kind, image, .tid = visible_id(task)};
        bpf_probe_read_user_str(lookup->symbol, sizeof lookup->symbol, (const void *)symbol);
    }
    if (!lookup || !hold(&lookup->request))
        bpf_map_delete_elem(&watched, &image);
    return 0;
}

/* On _dl_debug_state(), which the dynamic linker calls for debuggers around each change. */
SEC("uprobe.s")
int on_libraries_changed(struct pt_regs *ctx)
{
    return hold_for_probes(REQUEST_LIBRARIES, 0);
}

/* On dlsym(handle, symbol). */
SEC("uprobe.s")
int on_lookup(struct pt_regs *ctx)
{
    const __u32 java = 'J' | 'a' << 8 | 'v' << 16 | 'a' << 24;
    return read_value(__u32, ctx->si) == java ? hold_for_probes(REQUEST_LOOKUP, ctx->si) : 0;
}
