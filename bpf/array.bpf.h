// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Sending one array. The caller describes it in thread->array; this works out which stretches of
 * memory hold its elements and copies them into the ring. The recorder puts them in order.
 */
#pragma once

#include "base/dtypes.h"
#include "bpf/wait.bpf.h"

/* Copying a gap of this many bytes costs about as much as starting another read. */
#define CHEAP_SKIP 256
/* Past this, gaps may only double what is copied, since the recorder holds all of it at once. */
#define SMALL_COPY_BYTES (16 << 20)
/* An array that fits one chunk is hashed and summarised where it lies in the ring. */
#define CHUNK_BYTES (1 << 20)
#define GATHER_CHUNK_BYTES (16 << 10)
#define STRING_OFFSET_BYTES 8
#define USUAL_RANK 4
#define SHAPE_BYTES(rank) ((2 * (rank) + 4) * sizeof(__u64))

/* 0 for a type that is not known. A string array is addressed in bytes. */
static __always_inline __u64 element_bytes(__u64 flags)
{
    __u64 type = flags & ARRAY_TYPE_BITS & ~ARRAY_UNSIGNED;
#define RETURN_BYTES(name, kind, bytes, epsilon, bits, number)                                     \
    if (type == ((bits) & ~ARRAY_UNSIGNED))                                                        \
        return (bytes) ?: 1;
    EACH_DTYPE(RETURN_BYTES)
#undef RETURN_BYTES
    return 0;
}

static __always_inline bool is_argument(__u8 use)
{
    return use > (USE_INPUT | USE_OUTPUT);
}

static __always_inline struct dimension *dimension(struct thread *thread, __u64 index)
{
    return &thread->array.dimensions[at_most(index, MAX_RANK - 1)];
}

static __always_inline __u64 shape_word(const struct thread *thread, __u64 index)
{
    return thread->shape_info[at_most(index, 2 * MAX_RANK + 3)];
}

/* Clears the description. Its shape and its memory are then filled in. */
static __always_inline struct array_event *start_array(struct thread *thread, __u8 use)
{
    __builtin_memset(&thread->array, 0, offsetof(struct array_event, dimensions));
    thread->array.use = use;
    thread->array.order = 'c';
    return &thread->array;
}

static long unpack_dimension(__u32 index, struct thread **thread)
{
    *dimension(*thread, index) = (struct dimension){
        (__s64)shape_word(*thread, 1 + index),
        (__s64)shape_word(*thread, 1 + (*thread)->array.rank + index),
    };
    return LOOP_ON;
}

/* A shapeInfo is: rank, sizes, strides, flags, element-wise stride, order. */
GLOBAL int read_shape(struct thread *thread, __u64 shape_info)
{
    if (!thread)
        return false;
    struct array_event *array = &thread->array;
    array->state = shape_info ? ARRAY_NO_SHAPE : ARRAY_ABSENT;
    /* One read has most shapes whole. It fails for one that lies at the very end of a mapping. */
    bool has_start = !read_user(thread->shape_info, SHAPE_BYTES(USUAL_RANK), shape_info);
    if (!has_start && read_user(thread->shape_info, sizeof(__u64), shape_info))
        return false;
    __u64 rank = thread->shape_info[0];
    if (rank > MAX_RANK ||
        ((!has_start || rank > USUAL_RANK) &&
         read_user(thread->shape_info, SHAPE_BYTES(at_most(rank, MAX_RANK)), shape_info)))
        return false;
    array->state = ARRAY_COPIED;
    array->rank = rank;
    array->flags = shape_word(thread, 2 * rank + 1);
    array->order = shape_word(thread, 2 * rank + 3);
    bpf_loop(rank, unpack_dimension, &thread, 0);
    return true;
}

static long multiply_size(__u32 index, struct thread **thread)
{
    struct array_event *array = &(*thread)->array;
    __u64 size = dimension(*thread, index)->size;
    array->runs =
        size && array->runs > MAX_ARRAY_BYTES / size ? MAX_ARRAY_BYTES + 1 : array->runs * size;
    return LOOP_ON;
}

/* Leaves the number of elements in array.runs, or more than MAX_ARRAY_BYTES, and returns it. */
static __always_inline __u64 count_elements(struct thread *thread)
{
    struct thread *context = thread;
    thread->array.runs = !(thread->array.flags & ARRAY_EMPTY);
    bpf_loop(thread->array.rank, multiply_size, &context, 0);
    return thread->array.runs;
}

/*
 * A run starts as one element, and takes in every dimension whose step leaves only a cheap gap.
 * Taking in one can bring another within reach, so they are tried in rounds.
 */
static long widen_run(__u32 index, struct thread **thread)
{
    struct array_event *array = &(*thread)->array;
    __u32 which = array->rank - 1 - index % array->rank;
    const struct dimension *next = dimension(*thread, which);
    __u64 stride = next->stride < 0 ? -next->stride : next->stride;
    __u64 step = at_most(stride, MAX_ARRAY_BYTES) * (*thread)->element_bytes;
    if (array->inner >> which & 1 || step > array->run_bytes + CHEAP_SKIP ||
        (step && (__u64)next->size - 1 > MAX_ARRAY_BYTES / step))
        return LOOP_ON;
    __u64 runs = array->runs / (__u64)next->size;
    __u64 run_bytes = array->run_bytes + (next->size - 1) * step;
    if (run_bytes > (*thread)->affordable_bytes / runs)
        return LOOP_ON;
    array->inner |= 1U << which;
    array->runs = runs;
    array->run_bytes = run_bytes;
    if (next->stride < 0)
        array->run_lead += (next->size - 1) * step;
    return array->runs == 1 ? LOOP_DONE : LOOP_ON;
}

static long note_outer(__u32 index, struct thread **thread)
{
    if (!((*thread)->array.inner >> index & 1))
        (*thread)->last_outer = index;
    return LOOP_ON;
}

/* Strings are one offset more than there are elements, and then their bytes. */
static __always_inline void plan_strings(struct array_event *array)
{
    __u64 last_offset = array->buffer + array->runs * STRING_OFFSET_BYTES;
    array->run_bytes =
        array->buffer_bytes
            ?: (array->runs + 1) * STRING_OFFSET_BYTES + read_value(__u64, last_offset);
    array->run_lead = array->start;
    array->runs = 1;
}

GLOBAL int plan_copy(struct thread *thread)
{
    if (!thread)
        return ARRAY_UNREADABLE;
    struct array_event *array = &thread->array;
    if (!count_elements(thread))
        return ARRAY_COPIED;
    array->run_bytes = thread->element_bytes = element_bytes(array->flags);
    if (!array->run_bytes || !array->buffer)
        return ARRAY_UNREADABLE;
    if (array->runs > MAX_ARRAY_BYTES / array->run_bytes)
        return ARRAY_TOO_LARGE;
    thread->affordable_bytes = SMALL_COPY_BYTES + 2 * array->runs * array->run_bytes;
    if (array->flags & ARRAY_UTF8)
        plan_strings(array);
    else
        bpf_loop(array->rank * array->rank, widen_run, &thread, 0);
    thread->runs_in_row = 0;
    if (array->runs > 1)
        bpf_loop(array->rank, note_outer, &thread, 0);
    return array->run_bytes > MAX_ARRAY_BYTES / array->runs ? ARRAY_TOO_LARGE : ARRAY_COPIED;
}

static long add_outer_offset(__u32 index, struct thread **context)
{
    struct thread *thread = *context;
    __u32 which = thread->array.rank - 1 - index;
    const struct dimension *outer = dimension(thread, which);
    if (thread->array.inner >> which & 1)
        return LOOP_ON;
    thread->run_offset += thread->run_rest % (__u64)outer->size * outer->stride;
    thread->run_rest /= (__u64)outer->size;
    return thread->run_rest ? LOOP_ON : LOOP_DONE;
}

/* The address of the next byte to copy. */
GLOBAL __u64 copy_address(struct thread *thread)
{
    if (!thread)
        return 0;
    const struct array_event *array = &thread->array;
    thread->run_offset = 0;
    thread->run_rest = thread->copied_bytes / array->run_bytes;
    if (thread->run_rest)
        bpf_loop(array->rank, add_outer_offset, &thread, 0);
    return array->buffer + array->start - array->run_lead +
           thread->run_offset * thread->element_bytes + thread->copied_bytes % array->run_bytes;
}

static __always_inline __u64 left_in_run(const struct thread *thread)
{
    return thread->array.run_bytes - thread->copied_bytes % thread->array.run_bytes;
}

static __always_inline bool submit_chunk(struct thread *thread, struct data_event *chunk)
{
    *chunk =
        (struct data_event){{EVENT_DATA, thread->serial}, thread->chunk_bytes, thread->unreadable};
    bpf_ringbuf_submit(chunk, event_flags());
    return true;
}

/* A reservation's size must be a constant, so this is compiled once for each of a few sizes. */
static __always_inline bool send_stretch(struct thread *thread, const __u64 capacity)
{
    __u64 address = copy_address(thread);
    struct data_event *chunk = bpf_ringbuf_reserve(&events, sizeof *chunk + capacity, 0);
    if (!chunk)
        return false;
    __u64 bytes = at_most(left_in_run(thread), capacity);
    thread->unreadable = read_user(chunk->data, bytes, address) != 0;
    thread->chunk_bytes = bytes;
    thread->copied_bytes += bytes;
    return submit_chunk(thread, chunk);
}

struct gather {
    struct thread *thread;
    struct data_event *chunk;
};

/* Along the last dimension that is outside a run, runs lie evenly apart and need no division. */
static __always_inline void start_row(struct thread *thread)
{
    const struct dimension *row = dimension(thread, thread->last_outer);
    thread->run_address = copy_address(thread);
    thread->run_step = row->stride * thread->element_bytes;
    thread->runs_in_row = row->size;
}

static long gather_run(__u32 index, struct gather *gather)
{
    struct thread *thread = gather->thread;
    if (thread->runs_in_row == 0)
        start_row(thread);
    __u64 address = thread->run_address;
    thread->run_address += thread->run_step;
    thread->runs_in_row--;
    __u64 at = at_most(thread->chunk_bytes, GATHER_CHUNK_BYTES);
    __u64 bytes = at_most(thread->array.run_bytes, GATHER_CHUNK_BYTES / 4);
    thread->unreadable = read_user(gather->chunk->data + at, bytes, address) != 0;
    thread->chunk_bytes += bytes;
    thread->copied_bytes += bytes;
    bool done = thread->unreadable || thread->chunk_bytes > GATHER_CHUNK_BYTES ||
                thread->copied_bytes == thread->array.runs * thread->array.run_bytes;
    return done ? LOOP_DONE : LOOP_ON;
}

/* Short runs go many to a chunk, which has room for one more past its nominal size. */
static __always_inline bool send_runs(struct thread *thread)
{
    struct data_event *chunk =
        bpf_ringbuf_reserve(&events, sizeof *chunk + GATHER_CHUNK_BYTES / 4 * 5, 0);
    if (!chunk)
        return false;
    struct gather gather = {thread, chunk};
    thread->chunk_bytes = 0;
    bpf_loop(GATHER_CHUNK_BYTES + 1, gather_run, &gather, 0);
    return submit_chunk(thread, chunk);
}

GLOBAL int send_chunk(struct thread *thread)
{
    if (!thread)
        return false;
    if (thread->array.runs > 1 && thread->array.run_bytes <= GATHER_CHUNK_BYTES / 4)
        return send_runs(thread);
    /* Many threads that see the last room at once must not take all the slack. */
    bool crowded = bpf_ringbuf_query(&events, BPF_RB_AVAIL_DATA) > EVENTS_BYTES / 2;
    __u64 bytes = left_in_run(thread);
    if (bytes <= CHUNK_BYTES / 16384)
        return send_stretch(thread, CHUNK_BYTES / 16384);
    if (bytes <= CHUNK_BYTES / 1024)
        return send_stretch(thread, CHUNK_BYTES / 1024);
    if (bytes <= CHUNK_BYTES / 256)
        return send_stretch(thread, CHUNK_BYTES / 256);
    if (bytes <= CHUNK_BYTES / 64)
        return send_stretch(thread, CHUNK_BYTES / 64);
    if (bytes <= CHUNK_BYTES / 16 || crowded)
        return send_stretch(thread, CHUNK_BYTES / 16);
    if (bytes <= CHUNK_BYTES / 4)
        return send_stretch(thread, CHUNK_BYTES / 4);
    return send_stretch(thread, CHUNK_BYTES);
}

static __always_inline bool is_copied(const struct thread *thread)
{
    return thread->unreadable ||
           thread->copied_bytes >= thread->array.runs * thread->array.run_bytes;
}

/* Sends the ARRAY event. The elements of arguments are copied whatever the options say. */
GLOBAL int send_header(struct thread *thread)
{
    if (!thread)
        return false;
    struct array_event *array = &thread->array;
    bool argument = is_argument(array->use);
    if (array->state == ARRAY_COPIED)
        array->state = !argument && thread->target.on_device ? ARRAY_ON_DEVICE
                       : argument || thread->copying         ? plan_copy(thread)
                                                             : ARRAY_OMITTED;
    if (array->state != ARRAY_COPIED)
        array->runs = 0;
    thread->copied_bytes = 0;
    thread->unreadable = false;
    __u64 size = offsetof(struct array_event, dimensions) +
                 at_most(array->rank, MAX_RANK) * sizeof(struct dimension);
    return send(thread, EVENT_ARRAY, &array->event, size);
}
