// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * The life of an op, in three probes: Java enters a JNI stub, the stub enters libnd4j, the stub
 * returns. The return is taken from the stub because a uretprobe replaces a return address, and a
 * C++ exception that unwinds through one inside libnd4j aborts the JVM.
 */
#include "bpf/clock.bpf.h"
#include "bpf/failures.bpf.h"
#include "bpf/faults.bpf.h"
#include "bpf/frees.bpf.h"
#include "bpf/memory.bpf.h"
#include "bpf/native_calls.bpf.h"
#include "bpf/operands.bpf.h"
#include "bpf/processes.bpf.h"
#include "bpf/references.bpf.h"
#include "bpf/scope.bpf.h"
#include "bpf/stack.bpf.h"
#include "bpf/test.bpf.h"
#include "bpf/threads.bpf.h"

#define REGISTER_ARGS 6

/* The kernel lends its helpers only to GPL-compatible programs. */
char LICENSE[] SEC("license") = "GPL";

/* Here the return address still leads to Java; the uretprobe is about to replace it. */
SEC("uprobe.s")
int on_stub_entry(struct pt_regs *ctx)
{
    struct thread *thread = recorded_thread();
    if (!thread)
        return 0;
    if (capture.follow_memory && !thread->seen)
        check_java_thread(thread, ctx->sp);
    thread->stub_entry_ns = bpf_ktime_get_ns();
    guard_for(thread, LONGEST_GUARD_NS);
    note_java_frame(thread, ctx, bpf_get_attach_cookie(ctx));
    thread->in_stub = thread->seen = true;
    return 0;
}

static __always_inline void read_call(struct thread *thread, struct pt_regs *ctx)
{
    struct begin_event *begin = &thread->begin;
    __u64 cookie = bpf_get_attach_cookie(ctx);
    begin->entry = cookie;
    thread->function = cookie >> 32;
    __u64 registers[REGISTER_ARGS] = {ctx->di, ctx->si, ctx->dx, ctx->cx, ctx->r8, ctx->r9};
    __builtin_memcpy(begin->args, registers, sizeof registers);
    read_user(begin->args + REGISTER_ARGS, sizeof begin->args - sizeof registers, ctx->sp + WORD);
    begin->entry_sp = ctx->sp;

    const volatile struct entry_spec *entry = entry_of(thread);
    const struct nd4j_abi *abi = &thread->target.nd4j;
    __u8 kind = entry->kind;
    begin->key = kind == ENTRY_LEGACY ? legacy_op_key(entry->family, begin->args[1])
                 : kind == ENTRY_CUSTOM || kind == ENTRY_SHAPES ? begin->args[1]
                                                                : plain_op_key(begin->entry);
    __u64 generator = call_arg(thread, entry->rng) + (kind == ENTRY_CUSTOM ? abi->context_rng : 0);
    begin->has_rng =
        entry->rng && read_user(begin->rng, sizeof begin->rng, generator + abi->rng_state) == 0;

    const struct op_rule *rule = bpf_map_lookup_elem(&op_rules, &begin->key);
    thread->rule = rule ? *rule : (struct op_rule){0};
}

/* Sends all that is known of an op before it runs. One that is open had only its name sent. */
static __always_inline void open_op(struct thread *thread)
{
    struct begin_event *begin = &thread->begin;
    if (!thread->open)
        begin->op = take_op_id();
    if (!await_room()) {
        thread->left_ns = 0;
        return;
    }
    thread->partial = false;
    begin->gap_ns = thread->left_ns ? (__s64)(thread->stub_entry_ns - thread->left_ns) : -1;
    bool chosen = begin->op >= capture.first_op && begin->op <= capture.last_op &&
                  (thread->rule.selected || !capture.only_selected);
    begin->traced = chosen && capture.trace_calls;
    begin->stack = identify_stack(thread);
    begin_scope(thread);
    begin_test(thread);
    /* An op is not held for its iteration. The recorder drops what proves to be unwanted. */
    thread->copying =
        chosen && capture.copy_elements &&
        (thread->scope_state != SCOPE_SETTLED || is_sampled(capture.every, begin->scope.iteration));
    thread->open = send(thread, EVENT_BEGIN, &begin->event, sizeof *begin);
    if (thread->open)
        send_operands(thread, USE_INPUT);
}

/* The thread, if this entry is Java's call through a stub. */
static __always_inline struct thread *thread_from_java(__u32 row)
{
    if (entries[at_most(row, MAX_ENTRIES - 1)].kind == ENTRY_BLAS) {
        struct thread *thread = thread_of(bpf_get_current_task_btf());
        return thread && thread->in_stub ? thread : 0;
    }
    struct thread *thread = recorded_thread();
    if (!thread || thread->in_stub)
        return thread;
    /* A thread may have been inside its stub when recording began; that op is before our time. */
    if (thread->seen && !thread->running)
        take_op_id();
    thread->seen = true;
    return 0;
}

SEC("uprobe.s")
int on_op_entry(struct pt_regs *ctx)
{
    struct thread *thread = shared.stopping ? 0 : thread_from_java(bpf_get_attach_cookie(ctx));
    if (!thread)
        return 0;
    guard_while_delayed(thread);
    /* A stub makes one call. Whatever is entered before it returns is that op's own work. */
    thread->in_stub = thread->open = false;
    read_call(thread, ctx);
    thread->failed = thread->foreign_throw = thread->faulted = false;
    thread->error_bytes = 0;
    thread->begin.time_ns = bpf_ktime_get_ns();
    if (entry_of(thread)->kind != ENTRY_SHAPES)
        open_op(thread);
    thread->counts_references =
        thread->open && entry_of(thread)->kind == ENTRY_CUSTOM && entry_of(thread)->rng;
    if (thread->counts_references)
        note_references(thread);

    /* A breakpoint may ask for the scope, and delays the op anyway. */
    bool is_held = thread->open && shared.holds & HOLD_BEFORE;
    if (is_held)
        settle_test_and_scope(thread, false);
    thread->off_cpu_ns = thread->asleep_ns = 0;
    thread->will_stop = is_held && hold_op(thread, EVENT_START, bpf_ktime_get_ns(), 0);
    thread->running = true;
    if (thread->open && !thread->will_stop)
        start_clock(thread);
    if (!thread->will_stop)
        guard_after_delay(thread);
    return 0;
}

/* Also on abort(), which is the last chance to read a shape calculation that has crashed. */
SEC("uretprobe.s")
int on_stub_return(struct pt_regs *ctx)
{
    struct thread *thread = thread_of(bpf_get_current_task_btf());
    if (!thread)
        return 0;
    bool aborts = bpf_get_attach_cookie(ctx) == ABORT_COOKIE;
    bool ran = thread->running, unseen = thread->in_stub && !aborts;
    thread->in_stub = false;
    thread->running &= aborts;
    __u64 now = bpf_ktime_get_ns();
    /* Its outputs have yet to be copied. */
    if (!aborts)
        guard_while_delayed(thread);
    /* The stub called something that has no probe, such as a BLAS of an unknown name. */
    if (unseen && !shared.stopping)
        take_op_id();
    int status = entry_of(thread)->returns_status ? (int)ctx->ax : 0;
    thread->failed |= status != 0;

    /* Its arguments are Java's until the stub has returned, and it has changed none of them. */
    if (ran && (aborts || (thread->failed && !thread->open)) &&
        entry_of(thread)->kind == ENTRY_SHAPES && !shared.stopping) {
        open_op(thread);
        if (thread->open)
            send_clock(thread, EVENT_START, thread->begin.time_ns, 0);
    }
    if (aborts)
        return settle_test_and_scope(thread, false);
    if (thread->open && thread->failed)
        send_error_text(thread);
    if (thread->open)
        send_operands(thread, USE_OUTPUT);
    if (thread->open && thread->counts_references)
        send_references(thread);
    end_guard(thread);
    settle_test_and_scope(thread, thread->open && !shared.holds);
    if (!thread->open)
        return 0;
    bool stops = false;
    if (shared.holds & HOLD_AFTER)
        stops = hold_op(thread, EVENT_END, now, status);
    else
        send_clock(thread, EVENT_END, now, status);
    thread->open = false;
    await(RING_EVENTS, 0, EVENTS_SLACK + INPUTS_SLACK);
    thread->left_ns = stops ? 0 : bpf_ktime_get_ns();
    return 0;
}
