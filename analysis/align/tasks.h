/*
 * Cutting the threads of a pool into the tasks that they ran. A log does not mark where a task
 * ends, so the cuts go wherever the stacks say that one may have begun. Those may be too many, as
 * at each turn of a task's outer loop, but are the same in two runs of one program.
 */
#pragma once

#include "analysis/load/loaded_run.h"

/* Consecutive ops of one thread. */
struct task {
    const struct op *const *ops;
    guint count;
    bool follows; /* the task before it in the list, on the same thread */
};

/* False if each of the threads began in main(), and so runs no tasks. */
bool tasks_may_be_in(const GPtrArray *threads);

/*
 * Fills `tasks` with struct task, thread by thread. Each thread is a GPtrArray of its ops. One that
 * is in no pool stays whole, but with `plain_too`: it may take tasks from a queue by itself.
 */
void tasks_cut(GPtrArray *const threads[RUNS], bool plain_too, GArray *tasks[RUNS]);
