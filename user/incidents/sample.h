/* Copying the registers and stack of a live thread, which is stopped for that moment alone. */
#pragma once

#include "bpf/events.h"
#include "user/process/proc.h"

struct task {
    struct proc proc; /* with the thread's id as this process sees it, and its own folder */
    bool is_busy;
    /* It is in a call that a stop could end early, and in which no worker waits. */
    bool is_delicate;
};

/* The next thread of a process, for the caller to proc_close(); false after the last. */
struct tasks;
struct tasks *tasks_open(const struct proc *proc);
bool tasks_next(struct tasks *tasks, struct task *task);
void tasks_free(struct tasks *tasks);
typedef struct tasks Tasks;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tasks, tasks_free)

/* Returns NULL, or why it could not. */
const char *sample_take(const struct task *task, struct thread_copy *copy);
