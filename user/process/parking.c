#include "user/process/parking.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { LOOK_EVERY_US = 10000, OPS_HEAD_START_S = 1 };

/* A keeper is a fork of a process with threads, so it takes no lock. Its exit ends the stop. */
static bool become_keeper(const struct probes *probes, const struct request *request)
{
    setsid();
    prctl(PR_SET_NAME, "oplog-keeper");
    probes_close_all_but_watched(probes);
    pid_t tid = (pid_t)request->tid;
    if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) != 0 ||
        ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) != 0)
        return false;
    probes_answer(probes, request->ticket, HOLD_STOPS);
    return true;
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

pid_t parking_until_unguarded(const struct probes *probes, const struct park_request *request)
{
    /* The ring's memory is shared with a fork, and is reused once this returns. */
    struct park_request park = *request;
    pid_t recorder = getpid(), keeper = fork();
    if (keeper > 0)
        return keeper;
    if (keeper < 0 || !become_keeper(probes, &park.request)) {
        probes_answer(probes, park.request.ticket, HOLD_GOES_ON);
        if (keeper < 0)
            return 0;
        _exit(EXIT_FAILURE);
    }
    while (is_guarded(probes_shared(probes), &park) && getppid() == recorder)
        usleep(LOOK_EVERY_US);
    if (getppid() != recorder)
        sleep(OPS_HEAD_START_S);
    _exit(EXIT_SUCCESS);
}

/* Time is counted in looks, so that none passes while the whole machine stands still. */
static void await_silence(const volatile struct shared *shared)
{
    for (uint64_t pulse = 0, silent_ns = 0; silent_ns <= SILENCE_LIMIT_NS;) {
        silent_ns = pulse == shared->pulse ? silent_ns + LOOK_EVERY_US * 1000ULL : 0;
        pulse = shared->pulse;
        usleep(LOOK_EVERY_US);
    }
}

pid_t parking_until_ended(const struct probes *probes, const struct request *request)
{
    struct request held = *request;
    pid_t keeper = fork();
    if (keeper != 0)
        return MAX(keeper, 0);
    if (become_keeper(probes, &held)) {
        volatile struct shared *shared = probes_shared(probes);
        await_silence(shared);
        probes_unwatch(probes, held.image);
        shared->gave_up[RING_EVENTS] = shared->gave_up[RING_REQUESTS] = true;
    }
    _exit(EXIT_FAILURE);
}

pid_t parking_until_released(const struct probes *probes, const struct request *request,
                             volatile __u64 *mark)
{
    struct request held = *request;
    pid_t keeper = fork();
    if (keeper > 0)
        return keeper;
    if (keeper < 0 || !become_keeper(probes, &held))
        probes_answer(probes, held.ticket, HOLD_GOES_ON);
    else
        await_silence(probes_shared(probes));
    if (keeper < 0)
        return 0;
    *mark = 0;
    _exit(EXIT_FAILURE);
}

void parking_release(pid_t keeper)
{
    kill(keeper, SIGKILL);
}

void parking_end(pid_t keeper)
{
    if (keeper && kill(keeper, SIGKILL) == 0)
        waitpid(keeper, NULL, 0);
}

bool parking_reap(pid_t keeper)
{
    return waitpid(keeper, NULL, WNOHANG) != 0;
}
