#include "user/breakpoints/stops.h"

#include "user/process/ptrace_stop.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

struct halts {
    GArray *ending; /* of pid_t */
};

struct halts *halts_new(void)
{
    struct halts halts = {g_array_new(FALSE, FALSE, sizeof(pid_t))};
    return g_memdup2(&halts, sizeof halts);
}

void halts_free(struct halts *halts)
{
    g_array_unref(halts->ending);
    g_free(halts);
}

bool halts_begin(pid_t tid, GError **error)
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

bool halts_reap(pid_t tid)
{
    siginfo_t news;
    return has_died(tid, &news);
}

static bool let_go(pid_t tid)
{
    siginfo_t news;
    return has_died(tid, &news) || (news.si_pid && ptrace_stop_detach(tid, &news));
}

void halts_end(struct halts *halts, pid_t tid)
{
    if (!let_go(tid))
        g_array_append_val(halts->ending, tid);
}

void halts_tend(struct halts *halts)
{
    for (guint i = halts->ending->len; i-- > 0;)
        if (let_go(g_array_index(halts->ending, pid_t, i)))
            g_array_remove_index_fast(halts->ending, i);
}
