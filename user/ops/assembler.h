/* Makes ops out of the events that threads interleave in the ring, and writes them to the log. */
#pragma once

#include "user/catalog.h"

struct assembler;

/* `origin_ns` is the time on the probes' clock from which ops' start times count. */
struct assembler *assembler_new(struct log_writer *writer, struct catalog *catalog,
                                const GArray *entries, int64_t origin_ns, uint32_t every);
void assembler_free(struct assembler *assembler);

void assembler_take(struct assembler *assembler, const void *event, size_t size);

/* Writes the ops that are still running, as far as they are known, so that they outlive a kill. */
void assembler_flush(struct assembler *assembler);
/* Of struct running: the ops that have all their inputs, and have not ended and are not held. */
GArray *assembler_running(const struct assembler *assembler);
/* A thread's op, as far as it is known; or NULL. */
const struct op *assembler_op(const struct assembler *assembler, uint32_t thread);
/* When the latest op that it has heard of started. */
int64_t assembler_latest_ns(const struct assembler *assembler);
/* Whether every op before `next_op` has been seen to end. */
bool assembler_is_settled(const struct assembler *assembler, uint64_t next_op);
/* Ends the ops that are still running, and counts those before `next_op` that never arrived. */
void assembler_finish(struct assembler *assembler, uint64_t next_op);

/* Of struct process: those that have been seen to allocate, so far. The list is the assembler's. */
GPtrArray *assembler_allocating_processes(const struct assembler *assembler);
