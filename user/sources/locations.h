/*
 * Where the sources of a run may be. Leads are only noted while a JVM lives, and are followed once
 * the log is complete and the JVM let go: so no source can stall the one or harm the other.
 * Any thread may use them.
 */
#pragma once

#include "store/write/writer.h"
#include "user/process/proc.h"

struct leads;

struct leads *leads_new(void);
void leads_free(struct leads *leads);
typedef struct leads Leads;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Leads, leads_free)

/* Notes a JVM's -DsourceCodeIndexerPath, and the -sources.jar beside each jar that it has open. */
void leads_note(struct leads *leads, const struct proc *proc);

/* Indexes them, the user's own `paths`, and the roots that the log had. Trouble is only said. */
void leads_follow(struct leads *leads, const char *log, char *const *paths);
/* The same at a breakpoint, on the writer's thread just after a commit. Trouble is said later. */
void leads_follow_meanwhile(struct leads *leads, const struct log_writer *writer,
                            char *const *paths);
