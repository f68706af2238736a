/* The ops that are running, and which of them a worker thread serves. */
#pragma once

#include "analysis/ops/overlap.h"
#include "user/crashes/unwind.h"

enum { KNOWN_RANGES = 8 };

/* It points to nothing that ends with the op. */
struct running {
    int64_t op, start_ns, tid;
    const struct process *process;
    struct range own[KNOWN_RANGES]; /* its thread's native stack, and then its first inputs */
};

/* `entry_sp` is its thread's stack pointer as it entered libnd4j. */
struct running running_of(const struct op *op, uint64_t entry_sp);

/*
 * Of the struct running in `all`, the one of that process to whose stack or arrays a worker's
 * registers and frames point most: its task is a closure on that stack. NULL if none stands out.
 */
const struct running *running_served(const GArray *all, const struct process *process,
                                     const struct thread_copy *worker, struct unwound unwound);
