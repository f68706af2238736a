/*
 * Where the sources of a run may be. Locations are only noted while a JVM lives, and are followed
 * once the log is complete and the JVM let go: so no source can stall the one or harm the other.
 * Any thread may use them.
 */
#pragma once

#include "store/write/writer.h"
#include "user/process/proc.h"

struct locations;

struct locations *locations_new(void);
void locations_free(struct locations *locations);
typedef struct locations Locations;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Locations, locations_free)

/* Notes a JVM's -DsourceCodeIndexerPath, and the -sources.jar beside each jar that it has open. */
void locations_note(struct locations *locations, const struct proc *proc);

/* Indexes them, the user's own `paths`, and the roots that the log had. Trouble is only said. */
void locations_follow(struct locations *locations, const char *log, char *const *paths);
/* The same at a breakpoint, on the writer's thread just after a commit. Trouble is said later. */
void locations_follow_meanwhile(struct locations *locations, const struct log_writer *writer,
                                char *const *paths);
