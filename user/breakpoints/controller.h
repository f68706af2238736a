/*
 * Stops ops for the shell. While there are breakpoints, each op's thread waits in its probe until
 * this has seen the op. It is for the log's writing thread; base/control.h has the messages.
 */
#pragma once

#include "user/ops/assembler.h"
#include "user/process/tracee.h"

struct controller;

/* Waits for the shell's first message. */
struct controller *controller_new(const struct recording *recording, struct log_writer *writer,
                                  const struct assembler *assembler);
void controller_free(struct controller *controller);

/* Give it every event, before the assembler. True if controller_serve() should follow at once. */
bool controller_take(struct controller *controller, const void *event, size_t size);
/* Takes the shell's messages. True if it has news: then commit the log, and report. */
bool controller_serve(struct controller *controller, bool is_recording);
void controller_report(struct controller *controller);

/* Lets every thread go for good, as the shell's leaving does, and reports the last hits. */
void controller_finish(struct controller *controller, bool was_recording);
bool controller_has_ended(const struct controller *controller);
