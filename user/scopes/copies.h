/*
 * Java copies an array with no op, as in leverageTo() and detach(). The stack that makes the new
 * buffer has the original in a local, and this tells the probes how to get to its DataBuffer.
 */
#pragma once

#include "user/scopes/locals.h"

struct copies;

/* The JVM's collector must not be a concurrent one. */
struct copies *copies_new(pid_t pid, const struct heap_layout *layout);
void copies_free(struct copies *copies);

/* `frames` holds struct java_frame. The plan has no place unless they make a copy's buffer. */
struct original_plan copies_plan(struct copies *copies, const struct stack_request *request,
                                 const GArray *frames);
