/*
 * Faults, from the moment at which a thread has one until it is known whether its process died of
 * it. Only the first counts: HotSpot's crash report raises dozens more, and then aborts.
 */
#pragma once

#include "user/catalog.h"
#include "user/crashes/running.h"

struct crashes;

struct crashes *crashes_new(struct log_writer *writer, struct catalog *catalog, int64_t origin_ns);
void crashes_free(struct crashes *crashes);

/*
 * `own` is the op that the thread was in, or NO_OP, and `all` holds the struct running of every op.
 * `copy` may be NULL. A fault outside any op is dropped unless libnd4j is on its stack.
 */
void crashes_take_fault(struct crashes *crashes, const struct fault_event *fault,
                        const struct thread_copy *copy, int64_t own, const GArray *all);
/* NULL unless the op has had a fault. */
const struct snapshot *crashes_find(const struct crashes *crashes, int64_t op);

/* Writes the op's fault to the log if it was fatal, and forgets it. */
void crashes_end_op(struct crashes *crashes, int64_t op, bool fatal);
/* The same for a process that has died, and a fault that is tied to no op. */
void crashes_end_process(struct crashes *crashes, const struct process *process);
