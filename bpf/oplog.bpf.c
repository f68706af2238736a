// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * The life of an op, in three probes: Java enters a JNI stub, the stub enters libnd4j, the stub
 * returns. The return is taken from the stub because a uretprobe replaces a return address, and a
 * C++ exception that unwinds through one inside libnd4j aborts the JVM.
 */
#include "bpf/operands.bpf.h"
#include "bpf/processes.bpf.h"
#include "bpf/stack.bpf.h"

#define REGISTER_ARGS 6

/* The kernel lends its helpers only to GPL-compatible programs. */
char LICENSE[] SEC("license") = "GPL";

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
    thread = target ? bpf_task_storage_get(&threads, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE) : 0;
    if (!thread)
        return 0;
    bpf_probe_read_kernel(&thread->target, sizeof thread->target, target);
    thread->serial = __sync_fetch_and_add(&shared.last_thread, 1) + 1;
    thread->begin.image = image;
    thread->begin.tid = visible_id(task);
    bpf_get_current_comm(thread->begin.thread_name, sizeof thread->begin.thread_name);
    if (is_launchers_thread(task, thread->begin.thread_name))
        __builtin_memcpy(thread->begin.thread_name, "main", sizeof "main");
    return thread;
}

static __always_inline struct thread *thread_in_op(struct task_struct *task)
{
    struct thread *thread = thread_of(task);
    return thread && thread->running ? thread : 0;
}

/* Here the return address still leads to Java; the uretprobe is about to replace it. */
SEC("uprobe.s")
int on_stub_entry(struct pt_regs *ctx)
{
    struct thread *thread = recorded_thread();
    if (!thread)
        return 0;
    thread->java_pc = read_value(__u64, ctx->sp);
    thread->java_sp = ctx->sp + WORD;
    thread->java_fp = ctx->bp;
    thread->stub = bpf_get_attach_cookie(ctx);
    thread->in_stub = thread->seen = true;
    return 0;
}

static __always_inline void read_call(struct thread *thread, struct pt_regs *ctx)
{
    struct begin_event *begin = &thread->begin;
    begin->entry = bpf_get_attach_cookie(ctx);
    __u64 registers[REGISTER_ARGS] = {ctx->di, ctx->si, ctx->dx, ctx->cx, ctx->r8, ctx->r9};
    __builtin_memcpy(begin->args, registers, sizeof registers);
    read_user(begin->args + REGISTER_ARGS, sizeof begin->args - sizeof registers, ctx->sp + WORD);
    thread->entry_sp = ctx->sp;

    const volatile struct entry_spec *entry = entry_of(thread);
    const struct nd4j_abi *abi = &thread->target.nd4j;
    bool custom = entry->kind == ENTRY_CUSTOM;
    begin->key = custom ? begin->args[1] : legacy_op_key(entry->family, begin->args[1]);
    __u64 generator = call_arg(thread, entry->rng) + (custom ? abi->context_rng : 0);
    begin->has_rng =
        entry->rng && read_user(begin->rng, sizeof begin->rng, generator + abi->rng_state) == 0;

    const struct op_rule *rule = bpf_map_lookup_elem(&op_rules, &begin->key);
    thread->rule = rule ? *rule : (struct op_rule){0};
}

static __always_inline void send_clock(struct thread *thread, enum event_kind kind, __u64 time_ns)
{
    struct clock_event clock = {.time_ns = time_ns,
                                .off_cpu_ns = thread->off_cpu_ns,
                                .partial = thread->partial,
                                .failed = thread->failed,
                                .foreign_throw = thread->foreign_throw};
    if (!send(thread, kind, &clock.event, sizeof clock))
        thread->partial = true;
}

SEC("uprobe.s")
int on_op_entry(struct pt_regs *ctx)
{
    struct thread *thread = recorded_thread();
    if (!thread || shared.stopping)
        return 0;
    /* A thread may have been inside its stub when recording began; that op is before our time. */
    if (!thread->seen) {
        thread->seen = true;
        return 0;
    }

    /* From here on an op that is not sent leaves a gap in the ids, and so counts as lost. */
    struct begin_event *begin = &thread->begin;
    begin->op = __sync_fetch_and_add(&shared.next_op, 1);
    if (!thread->in_stub || !await(RING_EVENTS, 0))
        return 0;
    read_call(thread, ctx);
    thread->partial = thread->failed = thread->foreign_throw = thread->faulted = false;
    thread->copying = capture.copy_elements && begin->op >= capture.first_op &&
                      begin->op <= capture.last_op &&
                      (thread->rule.selected || !capture.only_selected);
    begin->stack = identify_stack(thread);
    begin->time_ns = bpf_ktime_get_ns();
    thread->open = send(thread, EVENT_BEGIN, &begin->event, sizeof *begin);
    if (!thread->open)
        return 0;
    send_operands(thread, USE_INPUT);

    thread->off_cpu_ns = 0;
    thread->running = true;
    send_clock(thread, EVENT_START, bpf_ktime_get_ns());
    return 0;
}

SEC("uretprobe.s")
int on_stub_return(struct pt_regs *ctx)
{
    struct thread *thread = thread_of(bpf_get_current_task_btf());
    if (!thread)
        return 0;
    thread->in_stub = thread->running = false;
    __u64 now = bpf_ktime_get_ns();
    if (!thread->open)
        return 0;
    if (entry_of(thread)->kind == ENTRY_CUSTOM && (int)ctx->ax != 0)
        thread->failed = true;
    send_operands(thread, USE_OUTPUT);
    send_clock(thread, EVENT_END, now);
    thread->open = false;
    return 0;
}

/* On ErrorReference::setErrorCode(int), which the entry points' catch handlers call. */
SEC("uprobe.s")
int on_error_code(struct pt_regs *ctx)
{
    struct thread *thread = thread_in_op(bpf_get_current_task_btf());
    if (thread && (int)ctx->si != 0)
        thread->failed = true;
    return 0;
}

/* On ErrorReference::setErrorMessage(const char *). */
SEC("uprobe.s")
int on_error_message(struct pt_regs *ctx)
{
    struct thread *thread = thread_in_op(bpf_get_current_task_btf());
    struct error_event *error = thread ? bpf_ringbuf_reserve(&events, sizeof *error, 0) : 0;
    if (!error)
        return 0;
    error->event = (struct event){EVENT_ERROR, thread->serial};
    bpf_probe_read_user_str(error->text, sizeof error->text, (const void *)ctx->si);
    bpf_ringbuf_submit(error, BPF_RB_NO_WAKEUP);
    return 0;
}

/*
 * On __cxa_begin_catch(). The entry points catch only std::exception. Anything else is caught by
 * the stub, which then returns as if all were well; the stack pointer shows that the entry was
 * unwound.
 */
SEC("uprobe.s")
int on_catch(struct pt_regs *ctx)
{
    struct thread *thread = thread_in_op(bpf_get_current_task_btf());
    if (thread && ctx->sp >= thread->entry_sp)
        thread->failed = thread->foreign_throw = true;
    return 0;
}

/* The kernel's own count of CPU time moves in ticks, which is too coarse for one op. */
SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool preempt, struct task_struct *previous, struct task_struct *next)
{
    struct thread *leaving = thread_in_op(previous), *coming = thread_in_op(next);
    if (leaving)
        leaving->switched_out_ns = bpf_ktime_get_ns();
    if (coming)
        coming->off_cpu_ns += bpf_ktime_get_ns() - coming->switched_out_ns;
    return 0;
}

enum { SIGILL = 4, SIGABRT = 6, SIGBUS = 7, SIGFPE = 8, SIGSEGV = 11 };

/* Only the first fault is the cause: HotSpot's crash report raises dozens more. */
SEC("tp_btf/signal_deliver")
int BPF_PROG(on_signal, int signal, struct kernel_siginfo *info)
{
    if (signal != SIGSEGV && signal != SIGBUS && signal != SIGILL && signal != SIGFPE &&
        signal != SIGABRT)
        return 0;
    struct thread *thread = thread_in_op(bpf_get_current_task_btf());
    if (!thread || thread->faulted)
        return 0;
    struct kernel_siginfo details;
    bpf_probe_read_kernel(&details, sizeof details, info);
    struct fault_event fault = {.signal = signal, .address = details.si_addr};
    thread->faulted = send(thread, EVENT_FAULT, &fault.event, sizeof fault);
    return 0;
}
