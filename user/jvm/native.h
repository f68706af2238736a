/*
 * The native frames above an op's Java frames: the entry point, and the JNI stub that called it.
 * Both are probed, so the cookies of the two probes name them. Any thread may use this.
 */
#pragma once

#include "store/model/stack.h"

struct native_names;

struct native_names *native_names_new(void);
void native_names_free(struct native_names *names);

/* Returns the function's number, for its probe's cookie. */
uint32_t native_names_add(struct native_names *names, const char *function, const char *library);

void native_names_add_frames(struct native_names *names, uint32_t entry, uint32_t stub,
                             struct stack *stack);
