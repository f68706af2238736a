/* The threads of a process, and what each is doing. */
#pragma once

#include "user/process/proc.h"

struct live_thread {
    struct proc proc; /* with the thread's id as this process sees it, and its own folder */
    bool is_busy;
    /* It is in a call that a stop could end early, and in which no worker waits. */
    bool is_delicate;
};

struct thread_list;

struct thread_list *thread_list_open(const struct proc *proc);
/* The next thread, for the caller to proc_close(); false after the last. */
bool thread_list_next(struct thread_list *list, struct live_thread *thread);
void thread_list_free(struct thread_list *list);
typedef struct thread_list ThreadList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadList, thread_list_free)
