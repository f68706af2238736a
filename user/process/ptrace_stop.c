#include "user/process/ptrace_stop.h"

#include <glib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

/* A stop's status has its signal, and above that its PTRACE_EVENT_, if it has one. */
enum { EVENT_SHIFT = 8 };

bool ptrace_stop_peek(pid_t tid, siginfo_t *news)
{
    *news = (siginfo_t){0};
    return waitid(P_PID, tid, news, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

/* After PTRACE_CONT, HotSpot's next harmless SIGSEGV would stop it again. */
bool ptrace_stop_detach(pid_t tid, const siginfo_t *stop)
{
    bool is_signal = stop->si_status >> EVENT_SHIFT == 0;
    return ptrace(PTRACE_DETACH, tid, NULL, GINT_TO_POINTER(is_signal ? stop->si_status : 0)) == 0;
}
