// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/*
 * All that the probes and the recorder share: what the recorder tells the probes about libnd4j and
 * the JVM, and what the probes send back.
 *
 * There are two rings. `events` carries ops and their arrays. `requests` carries the few things for
 * which a thread is held, so that they never queue behind megabytes of values.
 */
#pragma once

#include "bpf/scope_events.h"

#define MAX_RANK 32
#define MAX_FRAMES 1024
#define MAX_ARRAY_BYTES (16ULL << 30)
#define MAX_OPERANDS 65536
#define MAX_CALL_ARGS 17
#define MAX_ENTRIES 256
#define MAX_ENTRY_OPERANDS 8
#define MAX_CODE_HEAPS 4
#define MAX_ERROR_TEXT 512
#define MAX_ERROR_PIECE 512
#define MAX_SYMBOL_BYTES 256
#define THREAD_NAME_BYTES 16
#define HOLD_SLOTS 1024
#define MAX_GUARDS 16384
/* A wait ends if the recorder shows no pulse for this long. */
#define SILENCE_LIMIT_NS 600000000ULL
#define OBJECT_WORDS 8
#define MAX_CALL_DEPTH 128
#define STACK_PAGES 16
#define STACK_PAGE_BYTES 4096

/* ---- What the recorder tells the probes ---- */

/* The flags of a shapeInfo. */
enum {
    ARRAY_EMPTY = 0x8,
    ARRAY_BFLOAT16 = 0x800,
    ARRAY_FLOAT16 = 0x1000,
    ARRAY_FLOAT32 = 0x2000,
    ARRAY_FLOAT64 = 0x4000,
    ARRAY_INT8 = 0x8000,
    ARRAY_INT16 = 0x10000,
    ARRAY_INT32 = 0x20000,
    ARRAY_INT64 = 0x40000,
    ARRAY_BOOL = 0x80000,
    ARRAY_UTF8 = 0x100000,
    ARRAY_UNSIGNED = 0x800000,
    ARRAY_TYPE_BITS = 0x1fff800,
};

/*
 * Where one release of libnd4j keeps things: byte offsets into its classes. Those of an interop, a
 * buffer and an array are listed in rising order, and lie within OBJECT_WORDS.
 */
struct nd4j_abi {
    __u16 context_t_args, context_i_args, context_b_args;
    __u16 context_d_args; /* 0 if there are none */
    __u16 context_in_place, context_rng, context_inputs, context_outputs;
    __u16 rng_state; /* the root state, and then the node state */
    __u16 interop_buffer, interop_offset;
    __u16 buffer_data, buffer_bytes;
    __u16 array_buffer, array_offset, array_shape;
    __u8 buffer_bytes_unreliable;
};

/* Slots of an interpreted frame and of the frame through which C calls Java, from fp. */
enum {
    SLOT_RETURN_PC = 1,
    SLOT_SAVED_FP = 0,
    SLOT_SENDER_SP = -1,
    SLOT_METHOD = -3,
    SLOT_CALL_WRAPPER = -6,
    SLOT_LOWEST = -8,
};

/* The same for one HotSpot, with its addresses. Without them, frame pointers are followed. */
struct jvm_abi {
    __u64 interpreter_begin, interpreter_end;
    __u64 call_stub_return;
    __u64 return_barrier;   /* where the thawed frames of a virtual thread end, or 0 */
    __u64 unloaded_classes; /* the address of a counter, or 0 */
    struct code_heap {
        __u64 begin, end, segment_map;
        __u64 segment_shift;
    } heaps[MAX_CODE_HEAPS];
    __s32 bcp_slot;
    __u32 heap_block_size, heap_block_used;
    __u32 blob_frame_size, nmethod_compile_id, nmethod_original_pc;
    __u32 nmethod_deopt[2];
    __u32 deopt_is_offset;                 /* from the blob, in 32 bits, and not an address */
    __u32 anchor_sp, anchor_pc, anchor_fp; /* from a JavaCallWrapper */
    __u32 thread_sp, thread_fp;            /* the same from a JavaThread, or 0 */
};

/* In place of the recorder's number for a stub, where that is not known. */
#define NO_STUB 0xffffffffU

/* A process whose ops are recorded. The recorder adds it once every probe is in place. */
struct target {
    struct nd4j_abi nd4j;
    struct jvm_abi jvm;
    struct heap_abi heap;
    __u32 on_device; /* the host's copy of an array may be stale */
    __u64 openmp_begin, openmp_end;
    __u64 libjvm_begin, libjvm_end;
};

/* A process of the run. The probes add children, and remove a process when it ends. */
struct followed {
    __u32 image;               /* counts from 1; a process gets a new one at each exec */
    __u32 awaited_collections; /* how many there had been when frees last waited for all threads */
    __u64 threaded_ns; /* when it started a thread, as every JVM does before it runs any Java */
};

/* What an array is to its op. An operand can be both of the first two. */
enum use {
    USE_INPUT = 1,
    USE_OUTPUT = 2,
    USE_I_ARGS = 4,
    USE_T_ARGS = 8,
    USE_B_ARGS = 12,
    USE_D_ARGS = 16,
    USE_DIMENSIONS = 20,
    USE_EXTRA = 24,
    USE_INDEXES = 28,
    USE_MAP = 32,
};

/* How an operand is passed. The names in backquotes are the positions in its operand_spec. */
enum form {
    FORM_NONE,
    FORM_BUFFER,    /* an InteropDataBuffer `data`, with a shapeInfo `shape` */
    FORM_POINTER,   /* the first element's address `data`, with a shapeInfo `shape` */
    FORM_POINTERS,  /* `count` such addresses in a list `data`, with a list of shapeInfos `shape` */
    FORM_ALIKE,     /* the same, all with the one shapeInfo `shape` */
    FORM_LIST,      /* `count` numbers of type `flags` at `data` */
    FORM_CONVERTED, /* the same, of the type that `other` numbers as Java's DataTypeEx does */
    FORM_EXTRA,     /* extraParams: as many as an op_rule says, typed like z `shape` or x `other` */
    FORM_MAP,       /* an int32 for each sub-array, the first of `other`, of the first of `shape` */
    FORM_PARTS,     /* `count` sub-arrays `shape` of `data`, at offsets listed after `shape`; */
    FORM_PICKED_PARTS, /* or those of them that the array `other` picks */
    FORM_VECTOR,       /* BLAS: `rows` elements at `data`, `other` apart */
    FORM_MATRIX,       /* BLAS: `rows` by `columns` at `data`, with the leading dimension `other` */
    FORM_OPAQUE,       /* in a way that is not known */
    FORM_CONTEXT_ARGS, /* a Context's list of arguments, of the kind that `use` names */
    FORM_CONTEXT_ARRAYS, /* its inputs or its outputs */
    FORM_CONTEXT_BETA,   /* its output, if an op_rule says that the op reads it */
};

#define NO_POSITION 0xff

/* A BLAS length: `fixed`, or else args[when] == equals ? args[then] : min(args[a], args[b]). */
struct extent {
    __u8 fixed, when, equals, then, a, b;
    __u8 triangle; /* of a packed matrix of that order */
};

/* But for `form`, `use` and `flags`, these are positions among the entry point's arguments. */
struct operand_spec {
    __u8 form, use;
    __u8 data, shape, count, other;
    __u32 flags;
    __u8 order, transposed; /* of a matrix; without an order it is row-major */
    __u8 log_set;           /* LAPACK's letter for whether it is written at all */
    struct extent rows, columns;
} __attribute__((aligned(8))); /* so that a probe copies it by words */

enum entry_kind {
    ENTRY_LEGACY, /* argument 1 is the op's number */
    ENTRY_CUSTOM, /* argument 1 is the op's hash */
    ENTRY_SHAPES, /* the same, but it only works out shapes: it counts as an op if it fails */
    ENTRY_PLAIN,  /* the function is the op */
    ENTRY_BLAS,   /* the same, but native code calls it too, and that does not count */
};

/* How to read the arguments of one entry point. The cookie of a probe selects its row. */
struct entry_spec {
    __u8 kind;
    __u8 family;
    __u8 rng; /* the position of a RandomGenerator or of the Context that holds one, or 0 */
    __u8 returns_status;
    struct operand_spec operands[MAX_ENTRY_OPERANDS];
};

/* The low half selects the row, and the high half is the recorder's number for the function. */
static inline __u64 entry_cookie(__u32 row, __u64 function)
{
    return function << 32 | row;
}

#define ABORT_COOKIE (~0ULL)

/* What a traced function does at a probe. One that starts with its `ret` does both. */
enum { CALL_ENTERS = 1, CALL_RETURNS = 2, CALL_BITS = 2 };

static inline __u32 call_cookie(__u32 function, __u32 does)
{
    return function << CALL_BITS | does;
}

static inline __u32 called_function(__u32 cookie)
{
    return cookie >> CALL_BITS;
}

/* The cookies of the probes on libnd4j's pool of workers. */
enum { TASK_GIVEN, TASK_RUN };

/* An op is known by a key: the hash of its name if it is a custom op, and else one of these. */
static inline __u64 legacy_op_key(__u64 family, __u32 number)
{
    return family << 32 | number;
}

static inline __u64 plain_op_key(__u32 row)
{
    return legacy_op_key(0xff, row);
}

struct op_rule {
    __u8 extras;        /* how many extraParams it reads; what follows them is garbage */
    __u8 extras_like_x; /* they have x's type, and not z's */
    __u8 beta;          /* 1 + the index of a tArg that, if not zero, makes it read its output */
    __u8 selected;      /* by --op */
};

/* Fixed before the programs are loaded. */
struct capture {
    __u64 first_op, last_op; /* whose elements are copied */
    __u32 copy_elements;
    __u32 every; /* if not 0, only in the iterations that it divides */
    __u32 only_selected;
    __u32 trace_calls, follow_memory;
    __u32 pid_namespace; /* the inode of the recorder's, in which pids are reported */
};

static inline int is_sampled(__u32 every, __s32 iteration)
{
    return !every || (iteration >= 0 && (__u32)iteration % every == 0);
}

enum ring_id { RING_EVENTS, RING_REQUESTS, RINGS };

/* Where an op's thread waits for the recorder to say whether it has met a breakpoint. */
enum { HOLD_BEFORE = 1, HOLD_AFTER = 2 };
/* The answers. Until one comes, the ticket's slot holds the bare ticket. */
enum { HOLD_GOES_ON = 1, HOLD_STOPS };

/* Each thread that runs ops has a guard, which says how long frees must wait for its op. */
struct guard {
    __u64 image;    /* 0 if the slot is free */
    __u64 until_ns; /* 0 outside an op */
    __u64 ended_ns; /* when its last op did */
    __u64 task;     /* the kernel's */
};

#define GUARD_DELAYED (~0ULL)

/* An op that began after its thread had ended another cannot have been given what was dead then. */
static inline int guard_applies(const volatile struct guard *guard, __u32 image, __u64 since_ns)
{
    return guard->image == image && guard->ended_ns < since_ns;
}

/* Where a thread waits for guards. */
enum frees_point {
    FREES_FOUND,  /* the JVM hands over the references that a collection has found dead */
    FREES_ONE,    /* on a JVM with no such place, memory is about to be freed */
    FREES_NEEDED, /* JavaCPP is at its limit, and will fail unless memory is freed soon */
};

/* Memory that both sides read and write while the probes run. */
struct shared {
    __u64 next_op;
    __u64 pulse;            /* the recorder's sign of life */
    __u32 gave_up[RINGS];   /* a wait timed out; none is tried until the recorder clears this */
    __u32 frees_gave_up;    /* the same */
    __u32 stopping;         /* begin no more ops */
    __u32 collector_asleep; /* so the events ring needs a wake-up before it fills */
    __u32 holds;
    __u32 calls_off;
    __u64 lost_call_events;
    __u32 lost_memory_events;
    __u32 last_thread, last_image, last_ticket;
    __u32 failed_holds;
    __u32 unnamed_scopes;      /* of ops that gave up waiting for them */
    __u32 late_scopes;         /* that were left to the recorder, and that it has not read */
    __u32 test_epoch;          /* 0 until a JVM is seen to run tests; then raised with each */
    __u32 unwatched_processes; /* that ended after they could have run ops unseen */
    __u32 unfollowed;          /* children and threads for which there was no room */
    __u32 guards_used;         /* ever, from the first slot on */
    __u64 answers[HOLD_SLOTS]; /* ticket << 32 | answer, at ticket % HOLD_SLOTS */
    struct guard guards[MAX_GUARDS];
    struct mailbox mailboxes[MAX_GUARDS];
};

/* ---- The requests ring ---- */

enum request_kind {
    REQUEST_LOOK,       /* `followed` has changed; nothing is held */
    REQUEST_LIBRARIES,  /* the dynamic linker has mapped or unmapped something */
    REQUEST_LOOKUP,     /* the JVM is about to bind a native method */
    REQUEST_STACK,      /* a new stack; the answer is its number */
    REQUEST_PARK,       /* to stop a thread until guards are over; answered as a hold is */
    REQUEST_SCOPE,      /* locals with new values; the answer goes to a mailbox */
    REQUEST_LATE_SCOPE, /* the same, from a thread that would sleep through a collection */
    REQUEST_TEST,       /* a scope_request that is for the test alone */
};

struct request {
    __u32 kind, image, ticket;
    __u32 tid; /* of the thread that is held, where it may be parked */
};

struct lookup_request {
    struct request request;
    char symbol[MAX_SYMBOL_BYTES]; /* cut short, it still holds the method's name */
};

struct park_request {
    struct request request;
    __u64 since_ns;
};

struct scope_request {
    struct request request;
    __u64 op;
    __u32 thread, mailbox;
    __u64 lacks_test;       /* so a late request is for that too */
    struct scope_plan plan; /* whose offsets have become addresses */
};

struct raw_frame {
    __u64 owner;    /* interpreted: the Method; compiled: the CodeBlob */
    __u64 position; /* interpreted: the bcp; compiled: the pc */
    __u32 compile_id;
    __u32 interpreted;
};

enum walk_end {
    WALK_TOO_DEEP,
    WALK_WHOLE,
    WALK_UNKNOWN_FRAME,
    WALK_UNREADABLE,
    WALK_FROZEN, /* the rest is a virtual thread's, and lies in the heap */
    WALK_ENDS,
};

struct stack_request {
    struct request request;
    __u64 unloaded_classes;
    __u32 entry, stub; /* the recorder's numbers for the two functions */
    __u32 count, end;
    __u32 mailbox, unused;
    struct raw_frame frames[MAX_FRAMES];
};

/* ---- The events ring ---- */

/*
 * For each op its thread sends BEGIN, its arguments and inputs, START, perhaps ERROR or FAULT, its
 * outputs, and END. An argument or array is an ARRAY and as many DATA as it needs. If there is no
 * room for BEGIN nothing of the op is sent; if there is none later, START and END say `partial`.
 * A BEGIN with the id of the op that is open replaces that op. CALLs come between START and END.
 * A SCOPE or TEST, at any time before END, replaces the one in BEGIN. REFERENCES come just before
 * END.
 */

enum event_kind {
    EVENT_BEGIN,
    EVENT_ARRAY,
    EVENT_DATA,
    EVENT_START,
    EVENT_ERROR,
    EVENT_FAULT,
    EVENT_END,
    EVENT_THREAD_EXIT,
    EVENT_CALL,
    EVENT_SCOPE,
    EVENT_TEST,
    EVENT_REFERENCES,
    EVENT_MEMORY,
    EVENT_KINDS,
};

struct event {
    __u32 kind;
    __u32 thread; /* counts from 1, and is never reused */
};

#include "bpf/memory_events.h"

struct begin_event {
    struct event event;
    __u64 op, key, time_ns;
    __s64 gap_ns; /* since its thread left the probes of its last op, or -1 */
    __u64 rng[2];
    __u64 entry_sp;
    __u32 has_rng;
    __u32 entry, image, tid;
    __u32 stack;  /* 0 if the recorder did not answer */
    __u32 traced; /* its calls are wanted */
    char thread_name[THREAD_NAME_BYTES];
    __u64 args[MAX_CALL_ARGS];
    struct op_scope scope;
    __u64 test; /* the recorder's number for it, or 0 */
};

struct test_event {
    struct event event;
    __u64 test;
};

struct scope_event {
    struct event event;
    struct op_scope scope;
};

enum array_state {
    ARRAY_COPIED, /* DATA events follow, unless it is empty */
    ARRAY_OMITTED,
    ARRAY_UNREADABLE,
    ARRAY_TOO_LARGE,
    ARRAY_ON_DEVICE,
    ARRAY_ABSENT, /* this one and those after it come with no shape */
    ARRAY_OPAQUE,
    ARRAY_NO_SHAPE,
};

/*
 * Elements are copied as `runs` stretches of `run_bytes` each. A run spans the `inner` dimensions,
 * with the gaps between their elements, and starts `run_lead` bytes before its first element. The
 * runs follow each other in row-major order of the other dimensions.
 */
struct array_event {
    struct event event;
    __u8 use, state, order, rank;
    __u32 inner; /* a bit for each dimension */
    __u64 flags;
    __u64 buffer, buffer_bytes;
    __u64 identity; /* the address of its DataBuffer, or 0 */
    __s64 start;
    __u64 runs, run_bytes, run_lead;
    __u64 bits; /* if its bytes are packed flags, how many are in use */
    struct dimension {
        __s64 size, stride;
    } dimensions[MAX_RANK]; /* only `rank` of them are sent */
};

struct data_event {
    struct event event;
    __u32 bytes;
    __u32 unreadable; /* and no more will come */
    __u8 data[];
};

/* START and END. */
struct clock_event {
    struct event event;
    __u64 time_ns;
    __u64 off_cpu_ns, asleep_ns;
    __u16 partial;
    __u8 failed, foreign_throw;
    __s32 status; /* that the op returned */
    __u32 ticket; /* of a hold, or 0. After one at START, another START follows */
    __u32 unused;
};

/* What a failed op printed and reported. It ends with the event, and has no NUL. */
struct error_event {
    struct event event;
    char text[MAX_ERROR_TEXT + MAX_ERROR_PIECE];
};

/* In the order of the kernel's pt_regs. */
// clang-format off
enum copied_register {
    REGISTER_R15, REGISTER_R14, REGISTER_R13, REGISTER_R12, REGISTER_BP, REGISTER_BX, REGISTER_R11,
    REGISTER_R10, REGISTER_R9, REGISTER_R8, REGISTER_AX, REGISTER_CX, REGISTER_DX, REGISTER_SI,
    REGISTER_DI, REGISTER_SYSCALL, REGISTER_IP, REGISTER_CS, REGISTER_FLAGS, REGISTER_SP,
    REGISTERS_COPIED,
};
// clang-format on

/* All that it takes to unwind a thread's native stack. */
struct thread_copy {
    __u64 registers[REGISTERS_COPIED];
    __u64 pages; /* a bit for each that could be read */
    __u8 stack[STACK_PAGES][STACK_PAGE_BYTES];
};

static inline __u64 copied_stack_start(const struct thread_copy *copy)
{
    return copy->registers[REGISTER_SP] & ~(STACK_PAGE_BYTES - 1ULL);
}

/* Its thread is 0 unless that is in an op. A thread_copy follows, if there was room. */
struct fault_event {
    struct event event;
    __u64 time_ns, address;
    __u32 signal, has_address;
    __u32 image, tid;
};

struct thread_exit_event {
    struct event event;
    __u64 time_ns;
    __u32 in_op;
    __u32 wait_status; /* as waitpid() would give it */
};

/* Its thread is 0 on a worker. */
struct call_event {
    struct event event;
    __u64 time_ns;
    __u64 served; /* an address in the stack of the thread for which a worker works */
    __u32 image, tid;
    __u32 cookie;
    __u32 depth; /* traced frames outside this one; those that were deeper have been left */
};
