/* A thread's native frames, from a copy of its registers and stack and its libraries' .eh_frame. */
#pragma once

#include "bpf/events.h"
#include "store/model/snapshot.h"
#include "user/crashes/libraries.h"

struct unwinder;

/* `mapped` is from libraries_of(). One thread at a time may use an unwinder. */
struct unwinder *unwinder_new(GArray *mapped);
void unwinder_free(struct unwinder *unwinder);
typedef struct unwinder Unwinder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unwinder, unwinder_free)

struct unwound {
    uint64_t end;   /* of the part of the stack that its frames use */
    bool computes;  /* some frame is in libnd4j or what it uses */
    bool from_java; /* some frame is the JVM's, or a JNI stub */
};

/* Adds the frames, with no functions yet, and sets `cut`. */
struct unwound unwinder_walk(struct unwinder *unwinder, const struct thread_copy *copy,
                             struct snapshot *snapshot);
/* Fills in the functions of the latest walk, which is the slow part. */
void unwinder_name(struct unwinder *unwinder, struct snapshot *snapshot);

/* False if that word of the stack was not copied. */
bool thread_copy_word(const struct thread_copy *copy, uint64_t address, uint64_t *word);
/* Whether a register or a word of the stack points into code of that role. It needs no unwinder. */
bool thread_copy_mentions(const struct thread_copy *copy, const GArray *mapped, enum role role);
