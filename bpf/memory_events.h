// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* What the probes tell the recorder about off-heap memory. It is part of events.h. */
#pragma once

/* The function that a probe is on. This is the low half of its cookie; see entry_cookie(). */
enum memory_point {
    POINT_ALLOCATING_STUB, /* a JNI stub that leads to others, probed if anchors cannot be read */
    POINT_ALLOCATE,        /* DataBuffer::allocatePrimary() */
    POINT_EXPAND,          /* DataBuffer::expand() */
    POINT_ALLOCATED,       /* a return of either */
    POINT_BORROW,          /* DataBuffer::setPrimaryBuffer() */
    POINT_MALLOC_HOST,
    POINT_MALLOCED, /* where that returns to its stub */
    POINT_TAD_PACK, /* the constructor of an entry of libnd4j's cache of sub-array offsets */

    POINT_FREEING_STUB, /* the rest free too */
    POINT_DELETE,       /* DataBuffer::deletePrimary() */
    POINT_FREE_HOST,
    POINT_DEALLOCATE, /* JavaCPP's stub */
};

enum memory_change {
    MEMORY_ARRAY,     /* a DataBuffer got memory of its own */
    MEMORY_BLOCK,     /* of a workspace */
    MEMORY_CACHED,    /* with no address */
    MEMORY_BORROWED,  /* a DataBuffer was pointed at other memory; `bytes` counts its elements */
    MEMORY_FREED,     /* with no size */
    MEMORY_COLLECTED, /* one has handed over what it found dead; `bytes` is full_collections_of() */
    MEMORY_AT_LIMIT,  /* JavaCPP's */
};

/* Its thread is 0 for one that only frees. */
struct memory_event {
    struct event event;
    __u64 time_ns;
    __u64 op; /* that is running on its thread, or else the next of any thread */
    __u64 identity, address, bytes;
    __u64 original, original_address, original_bytes; /* of a DataBuffer that Java copies into it */
    __u32 change, image, tid, stack;
    __u32 has_grown; /* an array, out of other memory */
    __u32 unused;
    __u32 data_type; /* as libnd4j numbers it, of what is borrowed */
    __u32 lost;      /* events of this kind, so far */
    struct op_scope scope;
    char thread_name[THREAD_NAME_BYTES];
};

/* An op added references to the buffer of one of its arrays, and did not take them back. */
struct references_event {
    struct event event;
    __u32 is_output, position;
    __s32 added;
    __u32 unused;
};
