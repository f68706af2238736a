#include "user/breakpoints/stopped_threads.h"

#include "user/process/ptrace_stop.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

struct stopped_threads {
    GArray *ending; /* of pid_t */
};

struct stopped_threads *stopped_threads_new(void)
{
    struct stopped_threads stopped_threads = {g_array_new(FALSE, FALSE, sizeof(pid_t))};
    return g_memdup2(&stopped_threads, sizeof stopped_threads);
}

void stopped_threads_free(struct stopped_threads *stopped_threads)
{
    g_array_unref(stopped_threads->ending);
    g_free(stopped_threads);
}

bool stopped_threads_begin(pid_t tid, GError **error)
{
    return (ptrace(PTRACE_SEIZE, tid, NULL, NULL) == 0 &&
            ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) == 0) ||
           fail(error, errno == EPERM ? "a debugger has its thread, or ptrace is not allowed"
                                      : "its thread has ended");
}

static bool has_died(pid_t tid, siginfo_t *news)
{
    if (!ptrace_stop_peek(tid, news))
        return true;
    return news->si_pid && news->si_code != CLD_TRAPPED &&
           waitpid(tid, NULL, WNOHANG | __WALL) != 0;
}

bool stopped_threads_reap(pid_t tid)
{
    siginfo_t news;
    return has_died(tid, &news);
}

static bool let_go(pid_t tid)
{
    siginfo_t news;
    return has_died(tid, &news) || (news.si_pid && ptrace_stop_detach(tid, &news));
}

void stopped_threads_end(struct stopped_threads *stopped_threads, pid_t tid)
{
    if (!let_go(tid))
        g_array_append_val(stopped_threads->ending, tid);
}

void stopped_threads_tend(struct stopped_threads *stopped_threads)
{
    for (guint i = stopped_threads->ending->len; i-- > 0;)
        if (let_go(g_array_index(stopped_threads->ending, pid_t, i)))
            g_array_remove_index_fast(stopped_threads->ending, i);
}
