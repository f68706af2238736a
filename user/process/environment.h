/* What the log keeps about the machine, the options and each process, to explain a difference. */
#pragma once

#include "user/catalog.h"
#include "user/options.h"
#include "user/process/proc.h"

/* A command line in shell quoting, masked unless the options say to keep it. Interned. */
const char *environment_command(char *const *words, const struct options *options);

void environment_add_run(struct catalog *catalog, const struct options *options);
void environment_add_process(struct catalog *catalog, int64_t id, const struct proc *proc,
                             const GPtrArray *mappings);

/* Fills in a Spark executor's ids, which are on its command line under every cluster manager. */
void environment_find_executor(char *const *words, struct process *process);
