/*
 * The lives of allocations, and of the arrays that lie in them.
 *
 * An array is known by its DataBuffer. It dies when its memory is freed; or, in a workspace, when a
 * later array is given any of that memory, since ending a workspace's cycle calls no native code.
 */
#pragma once

#include "bpf/events.h"
#include "store/write/writer.h"

struct lifetimes;

struct lifetimes *lifetimes_new(struct log_writer *writer);
void lifetimes_free(struct lifetimes *lifetimes);

/* `origin` has where and when it happened. Its thread is NULL for one that only frees. */
void lifetimes_take(struct lifetimes *lifetimes, const struct process *process,
                    const struct memory_event *change, struct allocation origin);
/* Stores an op's array as stale if it is dead. */
void lifetimes_check(struct lifetimes *lifetimes, const struct op *op, enum side side,
                     unsigned position, const struct array_event *array);

/* Of struct process: those that it has heard of. */
GPtrArray *lifetimes_processes(const struct lifetimes *lifetimes);
