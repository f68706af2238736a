// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * Walking HotSpot's stack from the top Java frame. Each op hashes its frames. A hash not seen
 * before sends them to the recorder and holds the thread, which keeps their code and classes alive
 * until they have names.
 */
#pragma once

#include "bpf/wait.bpf.h"

#define WORD 8LL
#define FREE_SEGMENT 0xff
#define MAX_SEGMENT_HOPS 4096
#define MAX_FRAME_BYTES (1 << 20)
#define KNOWN_PCS (1 << 15)
/*
 * Code that was on a stack this long ago cannot have been replaced yet: that takes a garbage
 * collection, or two sweeps of the code cache, and then a compiler to put other code there.
 */
#define CODE_STAYS_NS 100000

static __always_inline __u64 mix(__u64 hash, __u64 word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static __always_inline bool end_walk(struct walk *walk, enum walk_end end)
{
    walk->end = end;
    return false;
}

/*
 * Some words of the stack, or NULL. A read costs far more than its bytes do, so each takes the next
 * frames too, as far as they are on its page.
 */
static __always_inline const __u64 *stack_words(struct thread *thread, __u64 address, __u64 count)
{
    struct walk *walk = &thread->walk;
    __u64 bytes = count * WORD;
    if (address < walk->read_from || address + bytes > walk->read_to) {
        walk->read_from = address;
        __u64 page_end = ((address + bytes - 1) | (STACK_PAGE_BYTES - 1)) + 1;
        __u64 size = at_most(page_end - address, sizeof thread->stack_words);
        walk->read_to = address + size;
        if (read_user(thread->stack_words, size, address)) {
            walk->read_to = 0;
            return 0;
        }
    }
    return thread->stack_words +
           at_most((address - walk->read_from) / WORD, sizeof thread->stack_words / WORD - count);
}

static __always_inline bool step_interpreted(struct thread *thread)
{
    struct walk *walk = &thread->walk;
    const struct jvm_abi *jvm = &thread->target.jvm;
    const __u64 *slots =
        stack_words(thread, walk->fp + SLOT_LOWEST * WORD, SLOT_RETURN_PC - SLOT_LOWEST + 1);
    if (!slots)
        return end_walk(walk, WALK_UNREADABLE);
    const __u64 *fp = slots - SLOT_LOWEST;
    walk->frame = (struct raw_frame){
        .owner = fp[SLOT_METHOD],
        .position = slots[at_most(jvm->bcp_slot - SLOT_LOWEST, 1)],
        .interpreted = true,
    };
    walk->sp = fp[SLOT_SENDER_SP];
    walk->pc = fp[SLOT_RETURN_PC];
    walk->fp = fp[SLOT_SAVED_FP];
    return true;
}

/* C called Java here: go on from where Java last called C, if it ever did. */
static __always_inline bool step_over_c(struct walk *walk, const struct jvm_abi *jvm)
{
    __u64 wrapper = read_value(__u64, walk->fp + SLOT_CALL_WRAPPER * WORD);
    if (read_user(&walk->sp, WORD, wrapper + jvm->anchor_sp))
        return end_walk(walk, WALK_UNREADABLE);
    if (!walk->sp)
        return end_walk(walk, WALK_WHOLE);
    walk->fp = read_value(__u64, wrapper + jvm->anchor_fp);
    walk->pc = read_value(__u64, wrapper + jvm->anchor_pc) ?: read_value(__u64, walk->sp - WORD);
    return true;
}

struct segment_search {
    __u64 map, segment;
    __u8 back;
};

/* A byte of the segment map says how far to go back towards the start of the block. */
static long hop_back(__u32 index, struct segment_search *search)
{
    if (read_user(&search->back, 1, search->map + search->segment))
        search->back = FREE_SEGMENT;
    if (search->back == 0 || search->back == FREE_SEGMENT)
        return LOOP_DONE;
    search->segment -= search->back;
    return LOOP_ON;
}

/* Returns the CodeBlob that holds walk.pc, or 0. */
GLOBAL __u64 find_blob(struct thread *thread)
{
    if (!thread)
        return 0;
    const struct jvm_abi *jvm = &thread->target.jvm;
    __u64 pc = thread->walk.pc;
    for (int i = 0; i < MAX_CODE_HEAPS; i++) {
        const struct code_heap *heap = &jvm->heaps[i];
        if (pc < heap->begin || pc >= heap->end)
            continue;
        struct segment_search search = {heap->segment_map,
                                        (pc - heap->begin) >> heap->segment_shift, FREE_SEGMENT};
        bpf_loop(MAX_SEGMENT_HOPS, hop_back, &search, 0);
        if (search.back)
            return 0;
        return heap->begin + (search.segment << heap->segment_shift) + jvm->heap_block_size;
    }
    return 0;
}

static __always_inline bool is_deopt_handler(const struct jvm_abi *jvm, __u64 blob, __u64 pc)
{
    for (int i = 0; i < 2; i++) {
        __u64 field = read_value(__u64, blob + jvm->nmethod_deopt[i]);
        if (pc == (jvm->deopt_is_offset ? blob + (__s32)field : field))
            return true;
    }
    return false;
}

/* One word, so that no thread can see half of what another wrote. */
union known_pc {
    __u64 word;
    struct {
        __u64 compile_id : 32, from_blob : 20, frame_words : 12;
    };
};

/*
 * By a hash of the process and the pc. Looking a pc up afresh takes three times as many reads.
 * `seen` says when it was last on a stack, under a check of the pc and of `known`.
 */
static volatile struct pc_slot {
    __u64 known, seen;
} known_pcs[KNOWN_PCS];

static __always_inline __u64 hash_of_pc(const struct thread *thread)
{
    return mix(mix(0, thread->begin.image), thread->walk.pc);
}

static __always_inline volatile struct pc_slot *slot_of_pc(const struct thread *thread)
{
    return &known_pcs[at_most(hash_of_pc(thread) % KNOWN_PCS, KNOWN_PCS - 1)];
}

/* Freed code keeps its header, but not the mark of being in use. */
static __always_inline bool is_still_there(struct thread *thread, union known_pc known)
{
    const struct jvm_abi *jvm = &thread->target.jvm;
    __u64 block = thread->walk.pc - known.from_blob - jvm->heap_block_size;
    __u8 *header = thread->code_header;
    __u64 id_at = at_most(jvm->heap_block_size + jvm->nmethod_compile_id,
                          sizeof thread->code_header - sizeof(__u32));
    return known.word && read_user(header, id_at + sizeof(__u32), block) == 0 &&
           *(__u32 *)(header + id_at) == known.compile_id &&
           header[at_most(jvm->heap_block_used, sizeof thread->code_header - 1)] == true;
}

/* Sets walk.frame, and returns the frame's size in words, if its pc is known; or else 0. */
static __always_inline __s32 recall_pc(struct thread *thread)
{
    struct walk *walk = &thread->walk;
    volatile struct pc_slot *slot = slot_of_pc(thread);
    union known_pc known = {slot->known};
    /* Another pc or another word gives a random age. */
    __u64 check = mix(hash_of_pc(thread), known.word),
          age_ns = walk->began_ns - (slot->seen ^ check);
    if (age_ns > CODE_STAYS_NS && !is_still_there(thread, known))
        return 0;
    /* Threads share their outer frames, and a write takes the line from the others' caches. */
    if (age_ns > CODE_STAYS_NS / 4)
        slot->seen = walk->began_ns ^ check;
    walk->frame = (struct raw_frame){
        .owner = walk->pc - known.from_blob, .position = walk->pc, .compile_id = known.compile_id};
    return known.frame_words;
}

/* The same, from HotSpot's own tables. */
static __always_inline __s32 look_up_pc(struct thread *thread)
{
    struct walk *walk = &thread->walk;
    const struct jvm_abi *jvm = &thread->target.jvm;
    __u64 blob = find_blob(thread);
    __s32 frame_words = blob ? read_value(__s32, blob + jvm->blob_frame_size) : 0;
    if (frame_words <= 0)
        return 0;
    walk->frame =
        (struct raw_frame){.owner = blob,
                           .position = walk->pc,
                           .compile_id = read_value(__u32, blob + jvm->nmethod_compile_id)};
    union known_pc known = {.compile_id = walk->frame.compile_id,
                            .from_blob = walk->pc - blob,
                            .frame_words = frame_words};

    /* A deoptimised frame returns to a handler, and keeps its real pc in a slot of its own. */
    if (is_deopt_handler(jvm, blob, walk->pc)) {
        __s32 slot = read_value(__s32, blob + jvm->nmethod_original_pc);
        walk->frame.position = read_value(__u64, walk->sp + slot);
    } else if (known.compile_id && known.from_blob == walk->pc - blob &&
               known.frame_words == frame_words) {
        slot_of_pc(thread)->known = known.word;
    }
    return frame_words;
}

static __always_inline bool step_compiled(struct thread *thread)
{
    struct walk *walk = &thread->walk;
    __s32 frame_words = recall_pc(thread) ?: look_up_pc(thread);
    if (!frame_words)
        return end_walk(walk, WALK_UNKNOWN_FRAME);

    walk->sp += frame_words * WORD;
    const __u64 *saved = stack_words(thread, walk->sp - 2 * WORD, 2);
    if (!saved)
        return end_walk(walk, WALK_UNREADABLE);
    walk->pc = saved[SLOT_RETURN_PC];
    walk->fp = saved[SLOT_SAVED_FP];
    return true;
}

/* With no tables to go by. Compiled code keeps this chain only under -XX:+PreserveFramePointer. */
static __always_inline bool step_by_frame_pointer(struct walk *walk)
{
    if (!walk->pc)
        return end_walk(walk, walk->fp ? WALK_UNKNOWN_FRAME : WALK_WHOLE);
    walk->frame = (struct raw_frame){.position = walk->pc};
    __u64 saved[2];
    if (walk->fp - walk->sp > MAX_FRAME_BYTES || read_user(saved, sizeof saved, walk->fp)) {
        walk->pc = 0;
        return true;
    }
    walk->sp = walk->fp + sizeof saved;
    walk->pc = saved[SLOT_RETURN_PC];
    walk->fp = saved[SLOT_SAVED_FP];
    return true;
}

/* Puts the next frame in walk.frame, or returns false and says why in walk.end. */
GLOBAL int next_frame(struct thread *thread)
{
    if (!thread)
        return false;
    struct walk *walk = &thread->walk;
    const struct jvm_abi *jvm = &thread->target.jvm;
    if (jvm->call_stub_return && walk->pc == jvm->call_stub_return && !step_over_c(walk, jvm))
        return false;
    if (jvm->return_barrier && walk->pc == jvm->return_barrier)
        return end_walk(walk, WALK_FROZEN);
    if (walk->count >= MAX_FRAMES)
        return end_walk(walk, WALK_TOO_DEEP);
    bool interpreted = walk->pc >= jvm->interpreter_begin && walk->pc < jvm->interpreter_end;
    thread->frame_bases[at_most(walk->count, SCOPE_FRAMES)] =
        (interpreted ? walk->fp : walk->sp) - thread->java_sp;
    if (!(!jvm->call_stub_return ? step_by_frame_pointer(walk)
          : interpreted          ? step_interpreted(thread)
                                 : step_compiled(thread)))
        return false;
    walk->count++;
    return true;
}

struct walker {
    struct thread *thread;
    struct stack_request *request;
};

static long hash_frame(__u32 index, struct walker *walker)
{
    struct walk *walk = &walker->thread->walk;
    if (!next_frame(walker->thread))
        return LOOP_DONE;
    /* The compile id tells a method from an earlier one at the same address. */
    walk->hash =
        mix(mix(mix(walk->hash, walk->frame.owner), walk->frame.position), walk->frame.compile_id);
    return LOOP_ON;
}

static long copy_frame(__u32 index, struct walker *walker)
{
    if (!next_frame(walker->thread))
        return LOOP_DONE;
    walker->request->frames[at_most(index, MAX_FRAMES - 1)] = walker->thread->walk.frame;
    return LOOP_ON;
}

static __always_inline void start_walk(struct thread *thread, __u64 seed)
{
    thread->walk = (struct walk){.pc = thread->java_pc,
                                 .sp = thread->java_sp,
                                 .fp = thread->java_fp,
                                 .hash = seed,
                                 .began_ns = bpf_ktime_get_ns()};
}

/* With the plan that the recorder has just made for it. */
GLOBAL int remember_stack(struct thread *thread, __u64 hash, __u32 number)
{
    if (!thread)
        return 0;
    struct known_stack known = {.number = number};
    bpf_probe_read_kernel(&known.plan, sizeof known.plan, (void *)&mailbox_of(thread)->plan);
    thread->plan = known.plan;
    bpf_map_update_elem(&stacks, &hash, &known, BPF_ANY);
    return 0;
}

/* Returns the recorder's number for the current stack, or 0, and sets the thread's plan. */
GLOBAL __u32 identify_stack(struct thread *thread)
{
    if (!thread)
        return 0;
    /* After a class is unloaded a Method's address can be reused, so every stack is new again. */
    __u64 counter = thread->target.jvm.unloaded_classes;
    __u64 unloaded = counter ? read_value(__u64, counter) : 0;
    __u64 native = (__u64)thread->stub << 32 | thread->function;
    struct walker walker = {.thread = thread};
    start_walk(thread, mix(mix(mix(0, thread->begin.image), native), unloaded));
    bpf_loop(MAX_FRAMES + 1, hash_frame, &walker, 0);
    __u64 hash = mix(thread->walk.hash, thread->walk.end);
    const struct known_stack *known = bpf_map_lookup_elem(&stacks, &hash);
    if (known) {
        thread->plan = known->plan;
        return known->number;
    }
    thread->plan.meanings = thread->plan.phase = thread->plan.test.role = 0;
    thread->plan.original.array.kind = PLACE_NONE;
    thread->plan.wraps_constant = false;

    struct stack_request *request =
        await_recorder() ? bpf_ringbuf_reserve(&requests, sizeof *request, 0) : 0;
    if (!request)
        return 0;
    walker.request = request;
    start_walk(thread, 0);
    bpf_loop(MAX_FRAMES + 1, copy_frame, &walker, 0);
    request->request = (struct request){.kind = REQUEST_STACK, .image = thread->begin.image};
    request->unloaded_classes = unloaded;
    request->entry = thread->function;
    request->stub = thread->stub;
    request->count = thread->walk.count;
    request->end = thread->walk.end;
    request->mailbox = thread->guard;
    __u32 number = hold(&request->request);
    if (number)
        remember_stack(thread, hash, number);
    return number;
}
