/*
 * The Java stacks of a JVM's threads, read from outside while they run. A thread can be read while
 * it waits or is in native code, since it has then noted its top Java frame.
 */
#pragma once

#include "user/jvm/java.h"

struct thread_stack {
    const GArray *frames;                /* of struct java_frame */
    const struct stack_request *request; /* their raw frames */
    const uint64_t *bases;               /* of each raw frame: its fp if interpreted, else its sp */
    const uint64_t *returns; /* and where its callee returns to, which may be a handler */
};

struct other_threads;

/* NULL if this JVM's tables do not list its threads. */
struct other_threads *other_threads_new(pid_t pid, const struct hotspot *vm,
                                        struct vm_tables *tables);
void other_threads_free(struct other_threads *threads);

/*
 * Visits each that can be read. Returns false if some were missed, because they were running Java
 * code or there were too many. A thread may move on at any time, so what is read of it must be
 * checked afterwards.
 */
bool other_threads_visit(struct other_threads *threads,
                         void (*visit)(const struct thread_stack *stack, void *data), void *data);
