#include "reports/shell/live/live.h"

#include "base/control.h"
#include "base/fd.h"
#include "reports/shell/interrupt.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { LOOK_MS = 50 };

const char *break_kind_name(enum break_kind kind)
{
    static const char *const names[] = {"line", "op", "nonfinite", "layer"};
    return names[kind];
}

static void breakpoint_clear(gpointer breakpoint)
{
    g_free(((struct breakpoint *)breakpoint)->subject);
    g_free(((struct breakpoint *)breakpoint)->condition);
}

struct live *live_new(void)
{
    struct live live = {g_array_new(FALSE, FALSE, sizeof(struct breakpoint)), .socket = -1};
    g_array_set_clear_func(live.breakpoints, breakpoint_clear);
    return g_memdup2(&live, sizeof live);
}

void live_free(struct live *live)
{
    live_detach(live);
    g_array_unref(live->breakpoints);
    g_free(live->log);
    g_free(live);
}

bool live_is_on(const struct live *live)
{
    return live->socket >= 0;
}

struct breakpoint *live_breakpoint(const struct live *live, int number)
{
    for (guint i = 0; i < live->breakpoints->len; i++)
        if (g_array_index(live->breakpoints, struct breakpoint, i).number == number)
            return &g_array_index(live->breakpoints, struct breakpoint, i);
    return NULL;
}

static void take_stop(struct live *live, const cJSON *stop)
{
    g_free(live->stop.made);
    live->stop =
        (struct live_stop){MAX(control_count(stop, "number"), 0), control_count(stop, "op"),
                           control_number(stop, "breakpoint"), control_count(stop, "others"),
                           g_strdup(control_text(stop, "made"))};
}

static void hang_up(struct live *live)
{
    fd_clear(&live->socket);
    take_stop(live, NULL);
}

static bool has_message(const struct live *live)
{
    return poll(&(struct pollfd){.fd = live->socket, .events = POLLIN}, 1, LOOK_MS) > 0;
}

/* Returns the serial number that the recorder has answered, or -1 at an interrupt or the end. */
static int64_t listen_to(struct live *live)
{
    while (!has_message(live))
        if (interrupt_pending())
            return -1;
    g_autoptr(cJSON) message = control_receive(live->socket);
    if (!message) {
        hang_up(live);
        return -1;
    }
    live->log = live->log ?: g_strdup(control_text(message, "log"));
    take_stop(live, cJSON_GetObjectItemCaseSensitive(message, "stop"));
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(message, "breakpoints"), *entry;
    cJSON_ArrayForEach(entry, list)
    {
        struct breakpoint *breakpoint = live_breakpoint(live, control_number(entry, "number"));
        if (breakpoint)
            breakpoint->hits = control_count(entry, "hits");
    }
    return MAX(control_count(message, "serial"), 0);
}

void live_tell(struct live *live, enum live_order order)
{
    if (!live_is_on(live))
        return;
    g_autoptr(cJSON) message = cJSON_CreateObject();
    control_add_count(message, "serial", ++live->serial);
    cJSON *list = cJSON_AddArrayToObject(message, "breakpoints");
    for (guint i = 0; i < live->breakpoints->len; i++) {
        const struct breakpoint *breakpoint =
            &g_array_index(live->breakpoints, struct breakpoint, i);
        cJSON *entry = cJSON_CreateObject();
        control_add_count(entry, "number", breakpoint->number);
        control_add_count(entry, "enabled", breakpoint->is_enabled);
        control_add_count(entry, "ignored_hits", breakpoint->ignored_hits);
        cJSON_AddStringToObject(entry, break_kind_name(breakpoint->kind), breakpoint->subject);
        cJSON_AddStringToObject(entry, "condition", breakpoint->condition);
        cJSON_AddItemToArray(list, entry);
    }
    if (order != LIVE_NOTHING) {
        control_add_count(message, "step", order == LIVE_STEP);
        if (live->stop.number)
            control_add_count(message, "resume", live->stop.number);
    }
    control_send(live->socket, message);
    for (int64_t answered = 0; answered >= 0 && answered < live->serial;)
        answered = listen_to(live);
}

bool live_await(struct live *live)
{
    while (live_is_on(live) && live->stop.number <= 0)
        if (listen_to(live) < 0 && live_is_on(live))
            return false;
    return true;
}

bool live_await_end(struct live *live, gint64 patience_us)
{
    gint64 deadline_us = g_get_monotonic_time() + patience_us;
    while (live_is_on(live) && !interrupt_pending() && g_get_monotonic_time() < deadline_us)
        if (has_message(live))
            listen_to(live);
    return !live_is_on(live);
}

void live_detach(struct live *live)
{
    shutdown(live->socket, SHUT_WR);
    while (live_is_on(live) && listen_to(live) >= 0)
        ;
    hang_up(live);
}

static bool spawn(struct live *live, char *const *words, const char *socket_name, bool output_aside,
                  GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return false;
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *recorder = g_build_filename(folder, "oplog-bpf", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, recorder, "--shell", socket_name, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    /* GLib closes, in the child, the descriptor that it is given. */
    auto_close int output = output_aside ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    return g_spawn_async_with_fds(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                  &live->client, -1, output, -1, error);
}

/*
 * False if the client succeeded without a recorder, as for --check. It is not reaped, so that its
 * pid stays safe to signal. Meanwhile sudo may ask for a password.
 */
static bool await_call(struct live *live, int listener)
{
    siginfo_t end = {0};
    while (!live_is_on(live) && !end.si_pid && !interrupt_pending()) {
        if (waitid(P_PID, live->client, &end, WEXITED | WNOHANG | WNOWAIT) != 0)
            return true;
        if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, end.si_pid ? 0 : LOOK_MS) >
            0)
            live->socket = control_accept(listener);
    }
    return live_is_on(live) || end.si_code != CLD_EXITED || end.si_status != EXIT_SUCCESS;
}

bool live_start(struct live *live, char *const *words, bool is_launch, bool output_aside,
                GError **error)
{
    if (live->client)
        waitpid(live->client, NULL, WNOHANG);
    g_autofree char *name = NULL;
    auto_close int listener = control_listen(&name, error);
    if (listener < 0 || !spawn(live, words, name, output_aside, error))
        return false;
    live->is_launch = is_launch;
    live->seen_stop = 0;
    g_clear_pointer(&live->log, g_free);
    for (guint i = 0; i < live->breakpoints->len; i++) {
        struct breakpoint *breakpoint = &g_array_index(live->breakpoints, struct breakpoint, i);
        breakpoint->ignored_hits = MAX(breakpoint->ignored_hits - breakpoint->hits, 0);
        breakpoint->hits = 0;
    }
    if (!await_call(live, listener))
        return true;
    live_tell(live, LIVE_NOTHING);
    while (live_is_on(live) && !live->log && listen_to(live) >= 0)
        ;
    if (live->log)
        return true;
    /* Or the command would start all the same, unrecorded and out of the shell's reach. */
    if (interrupt_pending())
        kill(live->client, SIGTERM);
    hang_up(live);
    return fail(error, "nothing is being recorded");
}
