/* Choosing the frames of a stack that people want to see. */
#pragma once

#include "base/error.h"
#include "store/model/stack.h"

/* The default skipped prefixes, and `more`, which may be NULL. */
GStrv site_prefixes(const char *const *more);
/* Refuses what a user typed if it would match every class, or none. NULL is fine. */
bool site_check_prefixes(const char *option, char *const *prefixes, GError **error);

/*
 * The caller is the first frame in one of the user's `packages`, which may be NULL. Failing that it
 * is the first outside ND4J, Deeplearning4j, JavaCPP, Spark, the JDK, the test frameworks and the
 * runtimes of Kotlin, Scala and Groovy. Examples, tests and main classes are never part of those.
 */
void site_choose_caller(struct stack *stack, const char *const *packages);
/* The site is the first frame outside the skipped prefixes. The caller must have been chosen. */
void site_choose_site(struct stack *stack, const char *const *skipped_prefixes);
/* Both. */
void site_choose(struct stack *stack, const char *const *skipped_prefixes,
                 const char *const *packages);
