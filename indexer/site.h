/* Choosing the frames of a stack that people want to see. */
#pragma once

#include "store/stack.h"

/* The default skipped prefixes, and `more`, which may be NULL. */
GStrv site_prefixes(const char *const *more);

/*
 * Sets the stack's site, the first frame outside the skipped prefixes, and its caller, the first
 * outside ND4J, Deeplearning4j, JavaCPP and the JDK.
 */
void site_choose(struct stack *stack, const char *const *skipped_prefixes);
