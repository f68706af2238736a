/*
 * Reports on ops that do not return. Their threads are sampled on a thread of its own, while the
 * recording goes on. These functions are for the thread that writes the log, but for hangs_ask()
 * and hangs_free().
 */
#pragma once

#include "user/catalog.h"
#include "user/crashes/running.h"

struct hangs;

/* An op is reported once it has run for `after_ns`, or never if that is 0. */
struct hangs *hangs_new(struct log_writer *writer, struct catalog *catalog,
                        struct messages *messages, int64_t after_ns);
/* Writes and says what is still under way. `running` holds the struct running of each open op. */
void hangs_finish(struct hangs *hangs, const GArray *running);
/* The writer may be gone by now. */
void hangs_free(struct hangs *hangs);

/* Asks for a report on every op that is running at that time. */
void hangs_ask(struct hangs *hangs, int64_t at_ns);

/* Whether hangs_check() has anything to do. */
bool hangs_are_watched(const struct hangs *hangs);
/* `running` is as of `now_ns`. Call it just after a commit that has those ops. */
void hangs_check(struct hangs *hangs, const GArray *running, int64_t now_ns);
