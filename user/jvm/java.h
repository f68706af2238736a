/* Naming the Java frames of one JVM, as Throwable would, while their thread is held. */
#pragma once

#include "store/model/stack.h"
#include "user/jvm/hotspot.h"

/* A Java frame, with what it takes to find its locals. */
struct java_frame {
    struct frame frame;
    uint64_t method;
    int64_t bci;
    uint32_t raw;          /* the index of the raw frame that holds it */
    uint32_t scope;        /* if it is compiled, the offset of its scope */
    uint64_t debug_stream; /* and the address from which that counts */
};

struct java_names;

struct java_names *java_names_new(pid_t pid, const struct hotspot *hotspot);
void java_names_free(struct java_names *names);

/* Adds the frames to the stack, and says there if it is cut. Returns them as struct java_frame. */
GArray *java_names_add_frames(struct java_names *names, const struct stack_request *request,
                              struct stack *stack);

/* Drops the names that it has kept: those read while a thread ran on may be wrong. */
void java_names_forget(struct java_names *names);
