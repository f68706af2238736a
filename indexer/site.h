/* Choosing the frames of a stack that people want to see. */
#pragma once

#include "base/error.h"
#include "store/model/stack.h"

/* The default skipped prefixes, and `more`, which may be NULL. */
GStrv site_prefixes(const char *const *more);
/* Refuses what a user typed if it would match every class, or none. NULL is fine. */
bool site_check_prefixes(char *const *prefixes, GError **error);

/*
 * Sets the stack's site, the first frame outside the skipped prefixes, and its caller, the first
 * outside ND4J, Deeplearning4j, JavaCPP, the JDK and the runtimes of Kotlin, Scala and Groovy.
 */
void site_choose(struct stack *stack, const char *const *skipped_prefixes);
