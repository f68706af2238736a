#include "user/crashes/sample.h"

#include "user/process/memory.h"
#include "user/process/ptrace_stop.h"

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>

enum { LOOK_US = 100, PATIENCE_US = 1000000 };

static bool await_stop(pid_t tid, siginfo_t *stop)
{
    for (gint64 deadline = g_get_monotonic_time() + PATIENCE_US; g_get_monotonic_time() < deadline;
         g_usleep(LOOK_US)) {
        if (!ptrace_stop_peek(tid, stop))
            return false;
        if (stop->si_pid)
            return stop->si_code == CLD_TRAPPED;
    }
    return false;
}

struct sampling {
    const struct live_thread *thread;
    struct thread_copy *copy;
};

static gpointer stop_and_copy(gpointer data)
{
    const struct sampling *sampling = data;
    pid_t tid = sampling->thread->proc.pid;
    struct thread_copy *copy = sampling->copy;
    if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) != 0)
        return errno == EPERM ? "it cannot be stopped: a debugger has it, or ptrace is not allowed"
                              : "the thread has ended";
    /* Its folder tells whether the id has gone to another thread meanwhile. */
    siginfo_t stop;
    struct user_regs_struct registers;
    if (!proc_is_alive(&sampling->thread->proc) || ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) != 0 ||
        !await_stop(tid, &stop) || ptrace(PTRACE_GETREGS, tid, NULL, &registers) != 0)
        return "the thread has ended, or stays in the kernel";
    memcpy(copy->registers, &registers, sizeof copy->registers);
    copy->pages = 0;
    for (uint64_t page = 0; page < STACK_PAGES; page++)
        copy->pages |= (uint64_t)memory_read(&(struct memory){.pid = tid},
                                             copied_stack_start(copy) + page * STACK_PAGE_BYTES,
                                             copy->stack[page], STACK_PAGE_BYTES)
                       << page;
    ptrace_stop_detach(tid, &stop);
    return NULL;
}

/* A thread that has not stopped cannot be detached, but is let go when its tracer thread ends. */
const char *sample_take(const struct live_thread *thread, struct thread_copy *copy)
{
    return g_thread_join(
        g_thread_new("oplog-sample", stop_and_copy, &(struct sampling){thread, copy}));
}
