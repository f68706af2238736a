#include "user/process/parking.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { LOOK_EVERY_US = 10000, OPS_HEAD_START_S = 1 };

struct parking {
    const struct probes *probes;
    GArray *keepers; /* of pid_t */
};

struct parking *parking_new(const struct probes *probes)
{
    struct parking parking = {probes, g_array_new(FALSE, FALSE, sizeof(pid_t))};
    return g_memdup2(&parking, sizeof parking);
}

void parking_free(struct parking *parking)
{
    g_array_unref(parking->keepers);
    g_free(parking);
}

static bool is_guarded(const volatile struct shared *shared, const struct park_request *park)
{
    uint64_t now_ns = g_get_monotonic_time() * 1000;
    for (uint32_t slot = 0; slot < MIN(shared->guards_used, MAX_GUARDS); slot++)
        if (guard_applies(&shared->guards[slot], park->request.image, park->since_ns) &&
            now_ns < shared->guards[slot].until_ns)
            return true;
    return false;
}

/* In a fork of a process with threads, so it takes no lock. Its exit ends the stop. */
G_GNUC_NORETURN static void keep(const struct probes *probes, const struct park_request *park,
                                 pid_t recorder)
{
    setsid();
    prctl(PR_SET_NAME, "oplog-park");
    close_range(0, ~0U, 0);
    pid_t tid = (pid_t)park->tid;
    bool stops = ptrace(PTRACE_SEIZE, tid, NULL, NULL) == 0 &&
                 ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) == 0;
    probes_answer(probes, park->request.ticket, stops ? PAUSE_STOPS : PAUSE_GOES_ON);
    while (stops && is_guarded(probes_shared(probes), park) && getppid() == recorder)
        usleep(LOOK_EVERY_US);
    if (getppid() != recorder)
        sleep(OPS_HEAD_START_S);
    _exit(EXIT_SUCCESS);
}

void parking_park(struct parking *parking, const struct park_request *request)
{
    /* The ring's memory is shared with the fork, and is reused once this returns. */
    struct park_request park = *request;
    pid_t recorder = getpid(), keeper = fork();
    if (keeper == 0)
        keep(parking->probes, &park, recorder);
    if (keeper > 0)
        g_array_append_val(parking->keepers, keeper);
    else
        probes_answer(parking->probes, park.request.ticket, PAUSE_GOES_ON);
}

void parking_reap(struct parking *parking)
{
    for (guint i = parking->keepers->len; i-- > 0;)
        if (waitpid(g_array_index(parking->keepers, pid_t, i), NULL, WNOHANG) != 0)
            g_array_remove_index_fast(parking->keepers, i);
}
