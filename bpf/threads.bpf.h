// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* A Java thread as it comes into a JNI stub. */
#pragma once

#include "bpf/processes.bpf.h"

/* The java launcher runs main() on the first thread that it starts, and never names that one. */
static __always_inline bool is_launchers_thread(struct task_struct *task, const char *name)
{
    struct task_struct *leader = BPF_CORE_READ(task, group_leader);
    __u64 process_name[2] = {0};
    bpf_core_read_str(process_name, sizeof process_name, &leader->comm);
    const __u64 *words = (const __u64 *)name;
    return words[0] == process_name[0] && words[1] == process_name[1] &&
           (void *)BPF_CORE_READ(task, thread_node.prev) ==
               (char *)leader + bpf_core_field_offset(leader->thread_node);
}

/* The current thread's state, which is made here if its process is being recorded. */
static __always_inline struct thread *recorded_thread(void)
{
    struct task_struct *task = bpf_get_current_task_btf();
    struct thread *thread = thread_of(task);
    if (thread)
        return thread;
    struct followed *process = followed_process(task);
    __u32 image = process ? process->image : 0;
    struct target *target = bpf_map_lookup_elem(&targets, &image);
    if (!target)
        return 0;
    __u32 guard = claim_guard(image);
    if (guard < MAX_GUARDS)
        thread = bpf_task_storage_get(&threads, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
    if (!thread) {
        if (guard < MAX_GUARDS)
            return_guard(guard);
        __sync_fetch_and_add(&shared.unfollowed, 1);
        return 0;
    }
    thread->guard = guard;
    bpf_probe_read_kernel(&thread->target, sizeof thread->target, target);
    thread->serial = __sync_fetch_and_add(&shared.last_thread, 1) + 1;
    thread->begin.image = image;
    thread->begin.tid = visible_id(task);
    bpf_get_current_comm(thread->begin.thread_name, sizeof thread->begin.thread_name);
    if (is_launchers_thread(task, thread->begin.thread_name))
        __builtin_memcpy(thread->begin.thread_name, "main", sizeof "main");
    return thread;
}

/* At a stub's first instruction. `stub` is the recorder's number for it. */
static __always_inline void note_java_frame(struct thread *thread, struct pt_regs *ctx, __u32 stub)
{
    thread->java_pc = read_value(__u64, ctx->sp);
    thread->java_sp = ctx->sp + sizeof(__u64);
    thread->java_fp = ctx->bp;
    thread->java_thread = ctx->r15;
    thread->stub = stub;
}
