// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Seeing an op fail, and keeping what libnd4j says about it. */
#pragma once

#include "bpf/arguments.bpf.h"

/* Where the next piece of text goes. Once the room is used up, each piece replaces the last. */
static __always_inline char *error_text_end(struct thread *thread)
{
    thread->error_bytes = at_most(thread->error_bytes, MAX_ERROR_TEXT);
    return thread->error.text + at_most(thread->error_bytes, MAX_ERROR_TEXT);
}

static __always_inline void send_error_text(struct thread *thread)
{
    __u64 bytes = at_most(thread->error_bytes, sizeof thread->error.text);
    if (bytes)
        send(thread, EVENT_ERROR, &thread->error.event, sizeof thread->error.event + bytes);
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
    if (!thread)
        return 0;
    long with_nul =
        bpf_probe_read_user_str(error_text_end(thread), MAX_ERROR_PIECE, (void *)ctx->si);
    if (with_nul > 0)
        thread->error_bytes += with_nul - 1;
    return 0;
}

/* On stdio's _IO_file_write(file, data, size): libnd4j prints why ops fail, and throws little. */
SEC("uprobe.s")
int on_print(struct pt_regs *ctx)
{
    struct thread *thread = thread_in_op(bpf_get_current_task_btf());
    __u64 bytes = at_most(ctx->dx, MAX_ERROR_PIECE);
    if (thread && read_user(error_text_end(thread), bytes, ctx->si) == 0)
        thread->error_bytes += bytes;
    return 0;
}

/*
 * On __cxa_begin_catch(). The entry points catch only std::exception. The stub catches the rest,
 * and returns as if all were well; the stack pointer shows that the entry was unwound.
 */
SEC("uprobe.s")
int on_catch(struct pt_regs *ctx)
{
    struct thread *thread = thread_in_op(bpf_get_current_task_btf());
    if (thread && ctx->sp >= thread->begin.entry_sp)
        thread->failed = thread->foreign_throw = true;
    return 0;
}

/*
 * A shape calculation is sent only once it has failed. If it dies instead, its name is all that a
 * tracepoint can still send: it may neither wait nor read the process's memory.
 */
static __always_inline void open_dying_op(struct thread *thread)
{
    if (!thread->running || thread->open || entry_of(thread)->kind != ENTRY_SHAPES ||
        shared.stopping)
        return;
    thread->begin.op = take_op_id();
    thread->begin.stack = 0;
    thread->partial = true;
    thread->open = send(thread, EVENT_BEGIN, &thread->begin.event, sizeof thread->begin);
}
