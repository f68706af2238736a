/*
 * Stacks that are named from a process's perf map. The map may be written only as the process ends,
 * so they go into the log as addresses, and get their names at the end.
 */
#pragma once

#include "bpf/events.h"
#include "user/catalog.h"
#include "user/process/proc.h"

struct perf_stacks;

struct perf_stacks *perf_stacks_new(struct catalog *catalog, struct messages *messages,
                                    const struct proc *proc);
void perf_stacks_free(struct perf_stacks *stacks);

/* Takes the stack, which has its native frames, and returns its id in the catalog. */
uint32_t perf_stacks_add(struct perf_stacks *stacks, const struct stack_request *request,
                         struct stack *stack);

/* Reads the map, names the stacks so far, and says what is missing and which flags would help. */
void perf_stacks_name(struct perf_stacks *stacks);
