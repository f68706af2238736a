/* The recorder's side of one JVM's scopes: a plan for each new stack, and names for new locals. */
#pragma once

#include "user/catalog.h"
#include "user/scopes/heap_layout.h"

struct scoped_jvm {
    pid_t pid;
    int64_t process;
    struct catalog *catalog;
    struct messages *messages;
    volatile struct shared *shared;
};

struct scopes;

struct scopes *scopes_new(const struct scoped_jvm *jvm, const struct heap_layout *layout,
                          struct vm_tables *tables);
void scopes_free(struct scopes *scopes);

/* While the thread is held. `frames` holds struct java_frame. */
struct scope_plan scopes_plan(struct scopes *scopes, const struct stack_request *request,
                              const GArray *frames);

/*
 * Answers in the thread's mailbox, and tells the catalog. It never waits for a collection, but
 * returns false: the request is made again once that is over.
 */
bool scopes_answer(struct scopes *scopes, const struct scope_request *request);
