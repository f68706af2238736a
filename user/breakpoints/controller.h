/*
 * Stops ops for the shell. While there are breakpoints, each op's thread waits in its probe until
 * this has seen the op. It is for the log's writing thread; base/control.h has the messages.
 */
#pragma once

#include "user/ops/assembler.h"
#include "user/process/tracee.h"

struct breaker;

/* Waits for the shell's first message. */
struct breaker *breaker_new(const struct tracing *tracing, struct log_writer *writer,
                            const struct assembler *assembler);
void breaker_free(struct breaker *breaker);

/* Give it every event, before the assembler. True if breaker_serve() should follow at once. */
bool breaker_take(struct breaker *breaker, const void *event, size_t size);
/* Takes the shell's messages. True if it has news: then commit the log, and report. */
bool breaker_serve(struct breaker *breaker, bool is_recording);
void breaker_report(struct breaker *breaker);

/* Lets every thread go for good, as the shell's leaving does, and reports the last hits. */
void breaker_finish(struct breaker *breaker, bool was_recording);
bool breaker_has_ended(const struct breaker *breaker);
