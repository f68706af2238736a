/*
 * The recorder's side of one JVM's tests. A thread that runs a test has it in a local of the
 * framework's. For any other thread, that local is looked for on the stacks of all.
 */
#pragma once

#include "user/scopes/heap_layout.h"
#include "user/scopes/scopes.h"

struct tests;

struct tests *tests_new(const struct scoped_jvm *jvm, const struct heap_layout *layout,
                        struct vm_tables *tables);
void tests_free(struct tests *tests);

/* While the thread is held. `frames` holds struct java_frame. */
struct test_plan tests_plan(struct tests *tests, const struct stack_request *request,
                            const GArray *frames);

/*
 * Answers in the thread's mailbox, and gives the catalog's number for the test, or 0. It never
 * waits, but returns false during a collection or if no runner could be read: the request is then
 * made again.
 */
bool tests_answer(struct tests *tests, const struct scope_request *request, uint32_t *number);
