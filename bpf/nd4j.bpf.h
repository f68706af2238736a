// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Describing an operand that libnd4j's structures or conventions hold, as thread->spec directs. */
#pragma once

#include "bpf/arguments.bpf.h"

#define POINTER_BYTES 8

/* libstdc++'s std::vector. In a vector<bool> the end is a word and a bit in it. */
struct vector {
    __u64 begin, end;
};

struct bit_vector {
    __u64 begin, unused, end;
    __u32 end_bit;
};

/* Reads an object's fields up to the one at `last`: a read costs far more than its bytes do. */
static __always_inline void read_object(struct thread *thread, __u64 address, __u64 last)
{
    read_user(thread->object, at_most(last + sizeof(__u64), sizeof thread->object), address);
}

static __always_inline __u64 field(const struct thread *thread, __u64 offset)
{
    return thread->object[at_most(offset / sizeof(__u64), OBJECT_WORDS - 1)];
}

static __always_inline void locate_in_buffer(struct thread *thread, __u64 data_buffer, __s64 start)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    read_object(thread, data_buffer, abi->buffer_bytes);
    thread->array.identity = data_buffer;
    thread->array.buffer = field(thread, abi->buffer_data);
    if (!abi->buffer_bytes_unreliable)
        thread->array.buffer_bytes = field(thread, abi->buffer_bytes);
    thread->array.start = start;
}

static __always_inline bool describe_buffer(struct thread *thread, __u64 interop, __u64 shape_info)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    if (read_shape(thread, shape_info) && interop) {
        read_object(thread, interop, abi->interop_offset);
        locate_in_buffer(thread, field(thread, abi->interop_buffer),
                         (__s64)field(thread, abi->interop_offset));
    }
    return true;
}

static __always_inline bool describe_ndarray(struct thread *thread, __u64 ndarray)
{
    const struct nd4j_abi *abi = &thread->target.nd4j;
    if (!ndarray) {
        thread->array.state = ARRAY_ABSENT;
        return true;
    }
    read_object(thread, ndarray, abi->array_shape);
    if (read_shape(thread, field(thread, abi->array_shape)))
        locate_in_buffer(
            thread, field(thread, abi->array_buffer),
            (__s64)(field(thread, abi->array_offset) * element_bytes(thread->array.flags)));
    else
        thread->array.state = ARRAY_NO_SHAPE;
    return true;
}

static __always_inline bool describe_pointer(struct thread *thread, __u64 data, __u64 shape_info)
{
    read_shape(thread, shape_info);
    thread->array.buffer = data;
    return true;
}

static __always_inline __u64 list_item(__u64 list, __u64 index)
{
    return read_value(__u64, list + index * POINTER_BYTES);
}

static __always_inline bool describe_extra(struct thread *thread)
{
    const struct operand_spec *spec = &thread->spec;
    __u64 address = call_arg(thread, spec->data);
    __u64 typed_like = call_arg(thread, thread->rule.extras_like_x ? spec->other : spec->shape);
    return address && thread->rule.extras && read_shape(thread, typed_like) &&
           describe_list(thread, thread->array.flags & ARRAY_TYPE_BITS, address,
                         thread->rule.extras);
}

/* shuffle() moves the elements of a vector, and else whole sub-arrays. */
static __always_inline bool describe_map(struct thread *thread)
{
    const struct operand_spec *spec = &thread->spec;
    if (!read_shape(thread, list_item(call_arg(thread, spec->shape), 0)))
        return true;
    __u64 length = count_elements(thread);
    if (thread->array.rank > 1) {
        if (!read_shape(thread, list_item(call_arg(thread, spec->other), 0)))
            return true;
        length /= count_elements(thread);
    }
    return describe_list(thread, ARRAY_INT32, call_arg(thread, spec->data), length);
}

/* The other numbers are compressed forms, whose length only their content tells. */
static __always_inline bool describe_converted(struct thread *thread)
{
    static const __u32 types[] = {
        0,
        ARRAY_INT8,
        ARRAY_INT8 | ARRAY_UNSIGNED,
        ARRAY_FLOAT16,
        ARRAY_INT16,
        ARRAY_INT16 | ARRAY_UNSIGNED,
        ARRAY_FLOAT32,
        ARRAY_FLOAT64,
        0,
    };
    const struct operand_spec *spec = &thread->spec;
    __u32 flags =
        types[at_most((__u32)call_arg(thread, spec->other), sizeof types / sizeof *types - 1)];
    if (flags)
        describe_list(thread, flags, call_arg(thread, spec->data), call_arg(thread, spec->count));
    else
        thread->array.state = ARRAY_OPAQUE;
    return true;
}

/* scatterUpdate() is never told the shapes of its arrays, only those of their parts. */
static __always_inline bool describe_part(struct thread *thread)
{
    const struct operand_spec *spec = &thread->spec;
    __u64 part = thread->item;
    if (spec->form == FORM_PICKED_PARTS) {
        if (!read_shape(thread, call_arg(thread, spec->other + 1)))
            return true;
        __u64 picks = call_arg(thread, spec->other);
        part = thread->array.flags & ARRAY_INT64 ? list_item(picks, part)
                                                 : read_value(__u32, picks + part * sizeof(__u32));
    }
    describe_pointer(thread, call_arg(thread, spec->data), call_arg(thread, spec->shape));
    thread->array.start = (__s64)(list_item(call_arg(thread, spec->shape + 1), part) *
                                  element_bytes(thread->array.flags));
    return true;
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
