// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Signals that can be crashes. The process may be gone before the recorder hears of one, so the
 * thread's registers and stack go with it. A tracepoint can neither wait nor fault a page in.
 */
#pragma once

#include "bpf/processes.bpf.h"

enum { SIGILL = 4, SIGABRT = 6, SIGBUS = 7, SIGFPE = 8, SIGSEGV = 11 };
/* A signal's code is positive if the kernel sent it. This one comes with no address. */
enum { SI_KERNEL = 0x80 };

struct fault_and_copy {
    struct fault_event fault;
    struct thread_copy copy;
};

static __always_inline void read_registers(void *to, __u64 size, __u64 offset)
{
    bpf_probe_read_kernel(to, size, (char *)bpf_task_pt_regs(bpf_get_current_task_btf()) + offset);
}

/* HotSpot's generated code faults on purpose, at safepoints and null checks. */
static __always_inline bool is_in_java(const struct target *target, __u64 pc)
{
    for (int i = 0; i < MAX_CODE_HEAPS; i++)
        if (pc >= target->jvm.heaps[i].begin && pc < target->jvm.heaps[i].end)
            return true;
    return false;
}

/*
 * So does JDK 8's own code, when a stub calls JNI as a safepoint begins. That must not make an op
 * of a shape calculation. If the fault is real after all, the probe on abort() opens the op.
 */
static __always_inline bool is_jvms_own(const struct thread *thread, const struct target *target,
                                        __u64 pc)
{
    return !thread->open && pc >= target->libjvm_begin && pc < target->libjvm_end;
}

/* It leaves half of the ring's slack to the events that end ops. */
static __always_inline bool send_with_copy(const struct fault_event *fault)
{
    if (bpf_ringbuf_query(&events, BPF_RB_AVAIL_DATA) > EVENTS_BYTES - EVENTS_SLACK / 2)
        return false;
    struct fault_and_copy *both = bpf_ringbuf_reserve(&events, sizeof *both, 0);
    if (!both)
        return false;
    struct thread_copy *copy = &both->copy;
    both->fault = *fault;
    read_registers(copy->registers, sizeof copy->registers, 0);
    __u64 start = copied_stack_start(copy), pages = 0;
#pragma unroll
    for (int page = 0; page < STACK_PAGES; page++) {
        __u64 error = bpf_probe_read_user(copy->stack[page], STACK_PAGE_BYTES,
                                          (void *)(start + page * STACK_PAGE_BYTES));
        /* By its sign: a branch for each page would double the verifier's paths each time. */
        barrier_var(error);
        pages |= (~error >> 63) << page;
    }
    copy->pages = pages;
    bpf_ringbuf_submit(both, BPF_RB_FORCE_WAKEUP);
    return true;
}

/* Outside an op it may be a worker's, which only its stack can tell. */
SEC("tp_btf/signal_deliver")
int BPF_PROG(on_signal, int signal, struct kernel_siginfo *info)
{
    if (signal != SIGSEGV && signal != SIGBUS && signal != SIGILL && signal != SIGFPE &&
        signal != SIGABRT)
        return 0;
    struct task_struct *task = bpf_get_current_task_btf();
    struct followed *process = followed_process(task);
    __u32 image = process ? process->image : 0;
    struct target *target = bpf_map_lookup_elem(&targets, &image);
    struct thread *thread = thread_in_op(task);
    __u64 pc;
    read_registers(&pc, sizeof pc, offsetof(struct pt_regs, ip));
    if (!target ||
        (thread ? thread->faulted || is_jvms_own(thread, target, pc) : is_in_java(target, pc)))
        return 0;
    struct kernel_siginfo details;
    bpf_probe_read_kernel(&details, sizeof details, info);
    struct fault_event fault = {
        .event = {.kind = EVENT_FAULT},
        .time_ns = bpf_ktime_get_ns(),
        .address = details.si_addr,
        .signal = signal,
        .has_address = details.si_code > 0 && details.si_code != SI_KERNEL,
        .image = image,
        .tid = visible_id(task),
    };
    if (thread) {
        open_dying_op(thread);
        fault.event.thread = thread->serial;
    }
    bool sent = send_with_copy(&fault);
    if (thread)
        thread->faulted = sent || send(thread, EVENT_FAULT, &fault.event, sizeof fault);
    return 0;
}
