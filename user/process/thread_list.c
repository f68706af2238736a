#include "user/process/thread_list.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>

struct thread_list {
    const struct proc *proc;
    GDir *folder;
    guint level; /* of our pid namespace, among those that /proc shows */
};

struct thread_list *thread_list_open(const struct proc *proc)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/task", proc->folder);
    struct thread_list list = {.proc = proc, .folder = g_dir_open(path, 0, NULL)};
    g_autoptr(GArray) pids = proc_status_list(proc, "NSpid");
    while (list.level < pids->len && g_array_index(pids, pid_t, list.level) != proc->pid)
        list.level++;
    return g_memdup2(&list, sizeof list);
}

void thread_list_free(struct thread_list *list)
{
    g_clear_pointer(&list->folder, g_dir_close);
    g_free(list);
}

static bool file_has(const struct live_thread *thread, const char *name, const char *text)
{
    g_auto(GStrv) words = proc_read_words(&thread->proc, name);
    return words && words[0] && strstr(words[0], text);
}

/*
 * The file has "running", or the number of a call, or -1 for a thread blocked outside any. Only
 * root and the thread's owner may open it; others go by the kernel function in which it sleeps.
 */
static void read_activity(struct live_thread *thread)
{
    g_auto(GStrv) words = proc_read_words(&thread->proc, "syscall");
    if (!words || !words[0]) {
        thread->is_busy = file_has(thread, "status", "\nState:\tR");
        thread->is_delicate = !thread->is_busy && !file_has(thread, "wchan", "futex");
        return;
    }
    long call = strtol(words[0], NULL, 10);
    thread->is_busy = g_str_has_prefix(words[0], "running");
    thread->is_delicate = !thread->is_busy && call >= 0 && call != SYS_futex &&
                          call != SYS_sched_yield && call != SYS_restart_syscall;
}

bool thread_list_next(struct thread_list *list, struct live_thread *thread)
{
    for (const char *name; list->folder && (name = g_dir_read_name(list->folder));) {
        g_autofree char *path = g_strconcat("task/", name, NULL);
        thread->proc.folder = openat(list->proc->folder, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
        g_autoptr(GArray) tids = proc_status_list(&thread->proc, "NSpid");
        if (list->level < tids->len) {
            thread->proc.pid = g_array_index(tids, pid_t, list->level);
            read_activity(thread);
            return true;
        }
        proc_close(&thread->proc);
    }
    return false;
}
