// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Finding an op's arguments and arrays in libnd4j's structures, as its entry_spec directs. */
#pragma once

#include "bpf/array.bpf.h"

#define POINTER_BYTES 8
#define MAX_STEPS (1 << 23)

/* libstdc++'s std::vector. In a vector<bool> the end is a word and a bit in it. */
struct vector {
    __u64 begin, end;
};

struct bit_vector {
    __u64 begin, unused, end;
    __u32 end_bit;
};

static __always_inline const volatile struct entry_spec *entry_of(const struct thread *thread)
{
    return &entries[at_most(thread->begin.entry, MAX_ENTRIES - 1)];
}

static __always_inline __u64 call_arg(const struct thread *thread, __u64 position)
{
    return thread->begin.args[at_most(position, MAX_CALL_ARGS - 1)];
}

static __always_inline void locate_in_buffer(struct thread *thread, __u64 data_buffer, __s64 start)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    thread->array.buffer = read_value(__u64, data_buffer + abi->buffer_data);
    if (!abi->buffer_bytes_unreliable)
        thread->array.buffer_bytes = read_value(__u64, data_buffer + abi->buffer_bytes);
    thread->array.start = start;
}

static __always_inline bool describe_list(struct thread *thread, __u64 flags, __u64 address,
                                          __u64 length)
{
    thread->array.flags = flags;
    thread->array.buffer = address;
    thread->array.rank = 1;
    thread->array.dimensions[0] = (struct dimension){(__s64)length, 1};
    return length != 0;
}

static __always_inline bool describe_buffer(struct thread *thread, __u64 interop, __u64 shape_info)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    if (read_shape(thread, shape_info) && interop)
        locate_in_buffer(thread, read_value(__u64, interop + abi->interop_buffer),
                         read_value(__s64, interop + abi->interop_offset));
    return true;
}

static __always_inline bool describe_ndarray(struct thread *thread, __u64 ndarray)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    if (!ndarray)
        thread->array.state = ARRAY_ABSENT;
    else if (read_shape(thread, read_value(__u64, ndarray + abi->array_shape)))
        locate_in_buffer(thread, read_value(__u64, ndarray + abi->array_buffer),
                         read_value(__s64, ndarray + abi->array_offset) *
                             (__s64)element_bytes(thread->array.flags));
    else
        thread->array.state = ARRAY_NO_SHAPE;
    return true;
}

static __always_inline bool describe_extra(struct thread *thread, struct operand_spec spec)
{
    __u64 address = call_arg(thread, spec.data);
    __u64 typed_like = call_arg(thread, thread->rule.extras_like_x ? spec.other : spec.shape);
    return address && thread->rule.extras && read_shape(thread, typed_like) &&
           describe_list(thread, thread->array.flags & ARRAY_TYPE_BITS, address,
                         thread->rule.extras);
}

static __always_inline struct vector read_vector(struct thread *thread, __u64 address)
{
    struct vector vector;
    if (read_user(&vector, sizeof vector, address))
        thread->partial = true;
    return vector;
}

static __always_inline bool describe_vector(struct thread *thread, __u64 address, __u64 flags)
{
    struct vector vector = read_vector(thread, address);
    return describe_list(thread, flags, vector.begin,
                         (vector.end - vector.begin) / element_bytes(flags));
}

static __always_inline bool describe_context_args(struct thread *thread, __u64 context, __u8 use)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    if (use == USE_I_ARGS)
        return describe_vector(thread, context + abi->context_i_args, ARRAY_INT32);
    if (use == USE_T_ARGS)
        return describe_vector(thread, context + abi->context_t_args, ARRAY_FLOAT64);
    if (use == USE_D_ARGS)
        return abi->context_d_args &&
               describe_vector(thread, context + abi->context_d_args, ARRAY_INT32);
    struct bit_vector bits = read_value(struct bit_vector, context + abi->context_b_args);
    thread->array.bits = (bits.end - bits.begin) * 8 + bits.end_bit;
    return describe_list(thread, ARRAY_INT8, bits.begin, (thread->array.bits + 7) / 8);
}

static __always_inline bool describe_context_array(struct thread *thread, __u64 context, __u8 use)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    struct vector arrays = {0};
    if (use == USE_OUTPUT)
        arrays = read_vector(thread, context + abi->context_outputs);
    /* An op told to work in place may have no outputs: its results are in its inputs. */
    if (use == USE_INPUT ||
        (arrays.begin == arrays.end && read_value(__u8, context + abi->context_in_place)))
        arrays = read_vector(thread, context + abi->context_inputs);
    return thread->item < (arrays.end - arrays.begin) / POINTER_BYTES &&
           describe_ndarray(thread, read_value(__u64, arrays.begin + thread->item * POINTER_BYTES));
}

static __always_inline bool reads_its_output(struct thread *thread, __u64 context)
{
    if (!thread->rule.beta)
        return false;
    struct vector t_args = read_vector(thread, context + thread->target.nd4j.context_t_args);
    __u64 beta = t_args.begin + (thread->rule.beta - 1) * sizeof(double);
    /* The shift drops the sign of -0.0. */
    return beta < t_args.end && read_value(__u64, beta) << 1;
}

/* Describes the current item of the current operand. False if it has no more. */
GLOBAL int describe_item(struct thread *thread)
{
    if (!thread)
        return false;
    const volatile struct operand_spec *row =
        &entry_of(thread)->operands[at_most(thread->operand, MAX_ENTRY_OPERANDS - 1)];
    struct operand_spec spec = {row->form, row->use, row->data, row->shape, row->other};
    bool is_argument = spec.use > (USE_INPUT | USE_OUTPUT);
    if (!((is_argument ? USE_INPUT : spec.use) & thread->phase))
        return false;
    start_array(thread, is_argument ? spec.use : thread->phase);
    __u64 data = call_arg(thread, spec.data);
    if (spec.form == FORM_CONTEXT_ARRAYS)
        return describe_context_array(thread, data, spec.use);
    if (thread->item)
        return false;

    switch (spec.form) {
    case FORM_BUFFER:
        return describe_buffer(thread, data, call_arg(thread, spec.shape));
    case FORM_POINTER:
        read_shape(thread, call_arg(thread, spec.shape));
        thread->array.buffer = data;
        return true;
    case FORM_EXTRA:
        return describe_extra(thread, spec);
    case FORM_CONTEXT_ARGS:
        return describe_context_args(thread, data, spec.use);
    case FORM_CONTEXT_BETA:
        return reads_its_output(thread, data) && describe_context_array(thread, data, USE_OUTPUT);
    default:
        return false;
    }
}

/* One flat loop over operands, items and chunks, since calls may nest only eight deep. */
static long take_step(__u32 index, struct thread **context)
{
    struct thread *thread = *context;
    if (thread->partial || thread->operand >= MAX_ENTRY_OPERANDS)
        return LOOP_DONE;
    if (!is_copied(thread)) {
        thread->partial = !await(RING_EVENTS, 0) || !send_chunk(thread);
    } else if (describe_item(thread)) {
        if (++thread->item > MAX_OPERANDS || !await(RING_EVENTS, 0) || !send_header(thread))
            thread->partial = true;
    } else {
        thread->operand++;
        thread->item = 0;
    }
    return LOOP_ON;
}

/* Sends the arguments and inputs (USE_INPUT) or the outputs (USE_OUTPUT). */
static __always_inline void send_operands(struct thread *thread, enum use phase)
{
    thread->phase = phase;
    thread->operand = thread->item = 0;
    thread->array.runs = 0;
    bpf_loop(MAX_STEPS, take_step, &thread, 0);
    if (thread->operand < MAX_ENTRY_OPERANDS)
        thread->partial = true;
}
