/*
 * Three in four of the buffers that a training step makes are Java's wrappers of a shape, or of
 * offsets, in libnd4j's caches. Those are never freed, so only the first for an address matters.
 */
#pragma once

#include "store/model/stack.h"

/* Whether a buffer that borrows memory on this stack is such a wrapper. */
bool constants_are_wrapped(const struct stack *stack);
