#include "user/incidents/sample.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

enum { LOOK_US = 100, PATIENCE_US = 1000000 };

struct tasks {
    const struct proc *proc;
    GDir *folder;
    guint level; /* of our pid namespace, among those that /proc shows */
};

struct tasks *tasks_open(const struct proc *proc)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/task", proc->folder);
    struct tasks tasks = {proc, g_dir_open(path, 0, NULL)};
    g_autoptr(GArray) pids = proc_status_list(proc, "NSpid");
    while (tasks.level < pids->len && g_array_index(pids, pid_t, tasks.level) != proc->pid)
        tasks.level++;
    return g_memdup2(&tasks, sizeof tasks);
}

void tasks_free(struct tasks *tasks)
{
    g_clear_pointer(&tasks->folder, g_dir_close);
    g_free(tasks);
}

static bool file_has(const struct task *task, const char *name, const char *text)
{
    g_auto(GStrv) words = proc_read_words(&task->proc, name);
    return words && words[0] && strstr(words[0], text);
}

/*
 * The file has "running", or the number of a call, or -1 for a thread blocked outside any. Only
 * root and the thread's owner may open it; others go by the kernel function in which it sleeps.
 */
static void read_activity(struct task *task)
{
    g_auto(GStrv) words = proc_read_words(&task->proc, "syscall");
    if (!words || !words[0]) {
        task->is_busy = file_has(task, "status", "\nState:\tR");
        task->is_delicate = !task->is_busy && !file_has(task, "wchan", "futex");
        return;
    }
    long call = strtol(words[0], NULL, 10);
    task->is_busy = g_str_has_prefix(words[0], "running");
    task->is_delicate = !task->is_busy && call >= 0 && call != SYS_futex &&
                        call != SYS_sched_yield && call != SYS_restart_syscall;
}

bool tasks_next(struct tasks *tasks, struct task *task)
{
    for (const char *name; tasks->folder && (name = g_dir_read_name(tasks->folder));) {
        g_autofree char *path = g_strconcat("task/", name, NULL);
        task->proc.folder = openat(tasks->proc->folder, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
        g_autoptr(GArray) tids = proc_status_list(&task->proc, "NSpid");
        if (tasks->level < tids->len) {
            task->proc.pid = g_array_index(tids, pid_t, tasks->level);
            read_activity(task);
            return true;
        }
        proc_close(&task->proc);
    }
    return false;
}

/* The stop is not collected, so that a signal in it goes on its way even if we die here. */
static bool await_stop(pid_t tid, siginfo_t *stop)
{
    for (gint64 deadline = g_get_monotonic_time() + PATIENCE_US; g_get_monotonic_time() < deadline;
         g_usleep(LOOK_US)) {
        *stop = (siginfo_t){0};
        if (waitid(P_PID, tid, stop, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
            return false;
        if (stop->si_pid)
            return stop->si_code == CLD_TRAPPED;
    }
    return false;
}

struct job {
    const struct task *task;
    struct thread_copy *copy;
};

static gpointer stop_and_copy(gpointer data)
{
    const struct job *job = data;
    pid_t tid = job->task->proc.pid;
    struct thread_copy *copy = job->copy;
    if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) != 0)
        return errno == EPERM ? "it cannot be stopped: a debugger has it, or ptrace is not allowed"
                              : "the thread has ended";
    /* Its folder tells whether the id has gone to another thread meanwhile. */
    siginfo_t stop;
    struct user_regs_struct registers;
    if (!proc_is_alive(&job->task->proc) || ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) != 0 ||
        !await_stop(tid, &stop) || ptrace(PTRACE_GETREGS, tid, NULL, &registers) != 0)
        return "the thread has ended, or stays in the kernel";
    memcpy(copy->registers, &registers, sizeof copy->registers);
    copy->pages = 0;
    for (uint64_t page = 0; page < STACK_PAGES; page++)
        copy->pages |= (uint64_t)memory_read(&(struct memory){tid},
                                             copied_stack_start(copy) + page * STACK_PAGE_BYTES,
                                             copy->stack[page], STACK_PAGE_BYTES)
                       << page;
    bool is_signal = stop.si_status >> 8 == 0;
    ptrace(PTRACE_DETACH, tid, NULL, GINT_TO_POINTER(is_signal ? stop.si_status : 0));
    return NULL;
}

/* A thread that has not stopped cannot be detached, but is let go when its tracer thread ends. */
const char *sample_take(const struct task *task, struct thread_copy *copy)
{
    return g_thread_join(g_thread_new("oplog-sample", stop_and_copy, &(struct job){task, copy}));
}
