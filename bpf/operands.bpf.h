// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Sending an op's arguments and arrays: each item of each operand that its entry_spec lists. */
#pragma once

#include "bpf/blas.bpf.h"
#include "bpf/nd4j.bpf.h"

#define MAX_STEPS (1 << 23)

static __always_inline bool has_item(const struct thread *thread)
{
    switch (thread->spec.form) {
    case FORM_POINTERS:
    case FORM_ALIKE:
    case FORM_PARTS:
    case FORM_PICKED_PARTS:
        return thread->item < call_int(thread, thread->spec.count);
    case FORM_CONTEXT_ARRAYS:
        return true;
    default:
        return thread->item == 0;
    }
}

/* tear() is not told how many targets it has: one for each part of the array `other`. */
static __always_inline void count_targets(struct thread *thread)
{
    const struct operand_spec *spec = &thread->spec;
    __u64 whole = read_shape(thread, call_arg(thread, spec->other)) ? count_elements(thread) : 0;
    __u64 part = read_shape(thread, call_arg(thread, spec->shape)) ? count_elements(thread) : 0;
    thread->begin.args[at_most(spec->count, MAX_CALL_ARGS - 1)] = part ? whole / part : 0;
}

/* Describes the current item of the current operand. False if it has no more. */
GLOBAL int describe_item(struct thread *thread)
{
    if (!thread)
        return false;
    const struct operand_spec *spec = &thread->spec;
    if (thread->item == 0 && spec->form == FORM_ALIKE && spec->other)
        count_targets(thread);
    if (!has_item(thread))
        return false;
    start_array(thread, is_argument(spec->use) ? spec->use : thread->phase);
    __u64 data = call_arg(thread, spec->data), shape = call_arg(thread, spec->shape);

    switch (spec->form) {
    case FORM_BUFFER:
        return describe_buffer(thread, data, shape);
    case FORM_POINTER:
        return describe_pointer(thread, data, shape);
    case FORM_POINTERS:
        return describe_pointer(thread, list_item(data, thread->item),
                                list_item(shape, thread->item));
    case FORM_ALIKE:
        return describe_pointer(thread, list_item(data, thread->item), shape);
    case FORM_LIST:
        return describe_list(thread, spec->flags, data, call_int(thread, spec->count));
    case FORM_CONVERTED:
        return describe_converted(thread);
    case FORM_EXTRA:
        return describe_extra(thread);
    case FORM_MAP:
        return describe_map(thread);
    case FORM_PARTS:
    case FORM_PICKED_PARTS:
        return describe_part(thread);
    case FORM_VECTOR:
    case FORM_MATRIX:
        return describe_blas(thread);
    case FORM_OPAQUE:
        thread->array.state = ARRAY_OPAQUE;
        return true;
    case FORM_CONTEXT_ARGS:
        return describe_context_args(thread, data, spec->use);
    case FORM_CONTEXT_ARRAYS:
        return describe_context_array(thread, data, spec->use);
    case FORM_CONTEXT_BETA:
        return reads_its_output(thread, data) && describe_context_array(thread, data, USE_OUTPUT);
    default:
        return false;
    }
}

/* Makes thread->spec the first operand from `first` on that belongs to the phase, if any does. */
GLOBAL int find_operand(struct thread *thread, __u32 first)
{
    if (!thread)
        return false;
    const volatile struct entry_spec *entry = entry_of(thread);
    thread->item = 0;
    thread->operand = MAX_ENTRY_OPERANDS;
#pragma unroll
    for (__u32 i = MAX_ENTRY_OPERANDS; i-- > 0;) {
        __u8 use = entry->operands[i].use;
        if (i >= first && (is_argument(use) ? USE_INPUT : use) & thread->phase)
            thread->operand = i;
    }
    if (thread->operand < MAX_ENTRY_OPERANDS)
        thread->spec = *(const struct operand_spec *)&entry
                            ->operands[at_most(thread->operand, MAX_ENTRY_OPERANDS - 1)];
    return true;
}

/* One flat loop over operands, items and chunks, since calls may nest only eight deep. */
static long take_step(__u32 index, struct thread **context)
{
    struct thread *thread = *context;
    if (thread->partial || thread->operand >= MAX_ENTRY_OPERANDS)
        return LOOP_DONE;
    if (!is_copied(thread)) {
        /* Other threads may take the room first; the next step then waits again. */
        thread->partial = !await_room();
        if (!thread->partial)
            send_chunk(thread);
    } else if (describe_item(thread)) {
        if (++thread->item > MAX_OPERANDS || !await_room() || !send_header(thread))
            thread->partial = true;
    } else {
        find_operand(thread, thread->operand + 1);
    }
    return LOOP_ON;
}

/* Sends the arguments and inputs (USE_INPUT) or the outputs (USE_OUTPUT). */
static __always_inline void send_operands(struct thread *thread, enum use phase)
{
    thread->phase = phase;
    find_operand(thread, 0);
    thread->array.runs = 0;
    bpf_loop(MAX_STEPS, take_step, &thread, 0);
    if (thread->operand < MAX_ENTRY_OPERANDS)
        thread->partial = true;
}
