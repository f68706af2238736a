#include "user/recorder.h"

#include "base/cli.h"
#include "base/control.h"
#include "base/fd.h"
#include "base/memory.h"
#include "nd4j/entries.h"
#include "user/closing_summary.h"
#include "user/launch/signals.h"
#include "user/launch/sudo_user.h"
#include "user/loading.h"
#include "user/ops/collector.h"
#include "user/process/environment.h"
#include "user/process/follower.h"

#include <fcntl.h>
#include <linux/oom.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/signalfd.h>

enum {
    PULSE_MS = 20,
    LONGEST_TURN_MS = 300000,
    /* How long what a command leaves in the background gets to turn out to be a JVM. */
    GRACE_US = 1000000,
    HEAP_BYTES_KEPT = 64 << 20,
    LARGEST_HEAP_BLOCK = 32 << 20,
};

struct recorder {
    struct recording recording;
    struct follower *follower;
    struct collector *collector;
    pid_t root;
    int control, signals, asking; /* the last is for SIGUSR1 */

    gint64 ready_us, root_ended_us; /* 0 until then */
    int exit_status;
    bool interrupted, not_started, said_lingering;
    GError *refusal;
};

static int prepare_process(void)
{
    /* Each classic uprobe is a descriptor. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    memory_reuse(LARGEST_HEAP_BLOCK, HEAP_BYTES_KEPT);

    /* If memory runs out, the kernel is to kill the recorder and not the JVM. */
    auto_close int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    dprintf(score, "%d", OOM_SCORE_ADJ_MAX);

    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    return signals_catch(stops, G_N_ELEMENTS(stops));
}

/* False if the user gives up meanwhile. */
static bool await_turn(const struct probes *probes, int signals, int control)
{
    struct pollfd stops[] = {{.fd = signals, .events = POLLIN}, {.fd = control, .events = POLLIN}};
    for (int waited_ms = 0; waited_ms < LONGEST_TURN_MS && probes_are_crowded(probes);
         waited_ms += PULSE_MS) {
        if (waited_ms == 0)
            cli_say(
                "waiting while an earlier oplog-bpf takes its probes off, which can last a minute");
        if (poll(stops, G_N_ELEMENTS(stops), PULSE_MS) > 0)
            return false;
    }
    return true;
}

/* Waits a pulse at most, and deals with whatever has come. */
static void serve(struct recorder *recorder)
{
    struct pollfd sources[] = {{.fd = recorder->signals, .events = POLLIN},
                               {.fd = recorder->control, .events = POLLIN},
                               {.fd = follower_fd(recorder->follower), .events = POLLIN},
                               {.fd = recorder->asking, .events = POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), PULSE_MS);
    follower_serve(recorder->follower, sources[2].revents);
    recorder->interrupted |= sources[0].revents != 0;
    struct signalfd_siginfo asked;
    if (sources[3].revents && read(recorder->asking, &asked, sizeof asked) > 0)
        collector_report(recorder->collector);
    if (sources[1].revents) {
        g_autoptr(cJSON) message = control_receive(recorder->control);
        recorder->not_started |= control_number(message, "not_started") > 0;
        recorder->interrupted |= !message || recorder->not_started;
        if (control_number(message, "report") > 0)
            collector_report(recorder->collector);
        else if (message)
            recorder->exit_status = control_number(message, "exit_status");
    }
}

static void announce_when_ready(struct recorder *recorder)
{
    const struct options *options = recorder->recording.options;
    enum tracee_state root;
    if (recorder->ready_us || !follower_is_ready(recorder->follower, &root, &recorder->refusal) ||
        recorder->refusal)
        return;
    recorder->ready_us = g_get_monotonic_time();
    collector_announce(recorder->collector);
    if (options->command) {
        cli_say("recording into %s", options->log);
        control_send_number(recorder->control, "ready", true);
        return;
    }
    if (root == TRACEE_WAITING)
        messages_say(recorder->recording.messages,
                     "pid %d has not loaded libnd4j yet; waiting for it%s", recorder->root,
                     follower_live_jvm(recorder->follower)
                         ? ""
                         : ". It is no JVM, and the children that it has already are not followed");
    messages_say(recorder->recording.messages, "recording pid %d into %s%s", recorder->root,
                 options->log, options->shell ? "" : "; Ctrl-C stops");
}

/* The run is over when its first process has ended, and every JVM too. */
static bool has_finished(struct recorder *recorder)
{
    gint64 now = g_get_monotonic_time();
    if (follower_root_is_alive(recorder->follower) ||
        (recorder->recording.options->command && recorder->exit_status == NO_EXIT_STATUS))
        return false;
    unsigned left = follower_processes(recorder->follower);
    if (!left)
        return true;
    recorder->root_ended_us = recorder->root_ended_us ?: now;
    if (now - recorder->root_ended_us < GRACE_US)
        return false;
    pid_t jvm = follower_live_jvm(recorder->follower);
    if (jvm && !recorder->said_lingering)
        messages_say(recorder->recording.messages,
                     "pid %d has ended, but left the JVM %d running; Ctrl-C stops", recorder->root,
                     jvm);
    recorder->said_lingering = true;
    if (jvm)
        return false;
    catalog_add_setting(recorder->recording.catalog, WHOLE_RUN, "left running", "%u", left);
    messages_say(
        recorder->recording.messages,
        "processes left in the background: %u; a JVM that they start later is not recorded", left);
    return true;
}

/* A Spark worker outlives its jobs. One that is alone again has left nothing of them unrecorded. */
static bool has_served_its_jobs(const struct recorder *recorder)
{
    return catalog_has_only_executors(recorder->recording.catalog) &&
           follower_processes(recorder->follower) == 1 &&
           follower_root_is_alive(recorder->follower) &&
           !follower_root_is_recorded(recorder->follower);
}

static enum ending record(struct recorder *recorder)
{
    int64_t duration_us = (recorder->recording.options->duration_ns + 999) / 1000;
    for (;;) {
        announce_when_ready(recorder);
        if (recorder->refusal || collector_is_done(recorder->collector))
            return ENDING_FAILED;
        if (has_finished(recorder))
            return ENDING_FINISHED;
        if (recorder->interrupted || collector_is_detached(recorder->collector) ||
            (duration_us && recorder->ready_us &&
             g_get_monotonic_time() - recorder->ready_us >= duration_us))
            return has_served_its_jobs(recorder) ? ENDING_FINISHED : ENDING_STOPPED;
        serve(recorder);
    }
}

static bool run(struct recorder *recorder, struct log_totals *totals, GError **error)
{
    const struct options *options = recorder->recording.options;
    environment_add_run(recorder->recording.catalog, options);
    recorder->collector = collector_start(&recorder->recording, error);
    if (!recorder->collector)
        return false;
    recorder->follower =
        follower_new(&recorder->recording, recorder->root, !options->command, &recorder->refusal);
    /* Held threads spin, so let this one, and no thread that it starts, take a core from them. */
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK,
                       &(struct sched_param){UPROBES_PRIORITY + 1});

    enum ending ending = recorder->follower ? record(recorder) : ENDING_FAILED;
    recorder->signals = -1;
    recorder->control = NO_CONTROL;
    while (recorder->follower && !follower_finish(recorder->follower))
        serve(recorder);
    collector_stop(recorder->collector, ending, recorder->exit_status);
    while (recorder->follower && !collector_is_done(recorder->collector))
        serve(recorder);
    sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    if (recorder->follower)
        follower_free(recorder->follower);

    if (!collector_join(recorder->collector, totals, error)) {
        g_clear_error(&recorder->refusal);
        return false;
    }
    if (recorder->refusal)
        g_propagate_error(error, recorder->refusal);
    return !recorder->refusal;
}

int recorder_run(const struct options *options, pid_t root, int control)
{
    auto_close int signals = prepare_process();
    auto_close int asking = signals_catch(&(int){SIGUSR1}, 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) entries = entries_new();
    auto_close int shell =
        options->shell ? control_connect(options->shell, sudo_user_uid(), &error) : -1;
    struct probes *probes = error ? NULL : loading_probes(options, entries, &error);
    if (!probes)
        return cli_fail(error);
    if (!await_turn(probes, signals, control)) {
        probes_free(probes);
        return EXIT_UNUSABLE;
    }
    struct messages *messages = messages_new();
    struct catalog *catalog = catalog_new((const char *const *)options->skipped_prefixes, messages);
    catalog_set_packages(catalog, (const char *const *)options->packages);
    g_autoptr(Locations) locations = locations_new();
    struct tracer *tracer =
        options->call_globs ? tracer_new(options->call_globs, probes, catalog, messages) : NULL;
    struct recorder recorder = {
        .recording = {options, probes, entries, catalog, messages, locations, tracer, shell},
        .root = root,
        .control = control,
        .signals = signals,
        .asking = asking,
        .exit_status = NO_EXIT_STATUS,
    };
    struct log_totals totals = {0};
    bool recorded = run(&recorder, &totals, &error);
    g_clear_pointer(&tracer, tracer_free);
    messages_free(messages);
    if (recorded && !recorder.not_started)
        locations_follow(locations, options->log, options->sources);
    int status =
        recorded && (recorder.not_started || closing_summary_print(options, &totals, &error))
            ? EXIT_SUCCESS
            : cli_fail(error);
    probes_announce_leaving(probes);
    fd_clear(&shell);
    /* Classic probes take many seconds to come off, and a client need not wait for that. */
    if (control != NO_CONTROL) {
        if (totals.lost || (recorded && status != EXIT_SUCCESS))
            control_send_number(control, "lost", true);
        control_send_number(control, "done", status);
        dup2(STDIN_FILENO, STDERR_FILENO); /* /dev/null, so that a pipe from the client can end */
    } else if (probes_are_classic(probes) && totals.ops) {
        cli_say("the log is closed; taking the probes off one by one can last a minute");
    }
    probes_free(probes);
    catalog_free(catalog);
    return status;
}
