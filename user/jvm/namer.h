/* Gives the stacks of one process their names: from HotSpot's tables, or else from its perf map. */
#pragma once

#include "bpf/events.h"
#include "user/catalog.h"
#include "user/jvm/native.h"
#include "user/options.h"
#include "user/process/proc.h"

struct namer;

struct namer *namer_new(struct catalog *catalog, struct messages *messages,
                        volatile struct shared *shared);
void namer_free(struct namer *namer);

struct native_names *namer_native(const struct namer *namer);

/*
 * Before the first op. Tells the probes how to walk stacks and read the heap, and returns the
 * JDK's version or NULL. It cannot fail: ops are recorded even when no Java frame can be named.
 */
const char *namer_start(struct namer *namer, const struct proc *proc, int64_t process,
                        const GPtrArray *mappings, const struct options *options,
                        struct target *target);

/* While the thread is held. Returns the stack's id in the catalog. */
uint32_t namer_name(struct namer *namer, const struct stack_request *request);

/* While the thread runs its op, or is held after it. As scopes_answer(). */
bool namer_name_scope(struct namer *namer, const struct scope_request *request);
/* Once started: whether it can tell which array Java copies, for --memory. */
bool namer_sees_copies(const struct namer *namer);

/* Once the process or the recording has ended, which is when a perf map is at its fullest. */
void namer_finish(struct namer *namer);
