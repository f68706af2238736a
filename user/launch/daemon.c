#include "user/launch/daemon.h"

#include "base/cli.h"
#include "base/control.h"
#include "base/fd.h"
#include "user/check.h"
#include "user/launch/sudo_user.h"
#include "user/probes/probes.h"
#include "user/recorder.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#define NEEDS_ROOT "recording needs root, or CAP_BPF, CAP_PERFMON and CAP_SYS_PTRACE"

/* Keeps only the control socket, which it returns, and takes the user's standard error from it. */
static int detach(int control)
{
    enum { CONTROL_FD = 3 };
    setsid();
    int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    dup2(control, CONTROL_FD);
    closefrom(CONTROL_FD + 1);
    auto_close int messages = control_receive_fd(CONTROL_FD);
    dup2(messages, STDERR_FILENO);
    return CONTROL_FD;
}

static int serve(int control)
{
    g_autoptr(cJSON) request = control_receive(control);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const cJSON *argv = cJSON_GetObjectItemCaseSensitive(request, "argv"), *word;
    cJSON_ArrayForEach(word, argv) g_strv_builder_add(words, cJSON_GetStringValue(word) ?: "");
    g_auto(GStrv) typed = g_strv_builder_end(words);
    if (!typed[0])
        return EXIT_UNUSABLE;

    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    int status = EXIT_UNUSABLE;
    if (!options_parse(&options, typed, &error)) {
        cli_fail(error);
    } else if (options.check) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        status = check_run(&options, NULL);
    } else {
        status = recorder_run(&options, control_number(request, "pid"), control);
    }
    control_send_number(control, "done", status);
    return status;
}

/*
 * sudo may give what it runs a terminal of its own, and relay the real one to it for as long as
 * that runs. So the recorder leaves it at once, and sudo ends before the command starts.
 */
int daemon_call(const char *control_name)
{
    g_autoptr(GError) error = NULL;
    int control = control_connect(control_name, sudo_user_uid(), &error), left[2];
    if (control < 0)
        return cli_fail(error);
    pid_t pid = pipe(left) == 0 ? fork() : -1;
    if (pid < 0) {
        error_set_errno(&error, "cannot start the recorder");
        return cli_fail(error);
    }
    if (pid == 0)
        return serve(detach(control));
    /* The pipe closes once the recorder has a session of its own, out of the reach of a hangup. */
    char nothing;
    close(left[1]);
    return (int)read(left[0], &nothing, 1);
}

static int start_by_fork(GError **error)
{
    int ends[2];
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0) {
        error_set_errno(error, "cannot start the recorder");
        return -1;
    }
    if (pid == 0)
        exit(serve(detach(ends[1])));
    close(ends[1]);
    return ends[0];
}

static int start_by_sudo(GError **error)
{
    g_autofree char *name = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    auto_close int listener = self ? control_listen(&name, error) : -1;
    if (listener < 0)
        return -1;

    /* The options follow on the socket, so that sudo's own log does not get the command line. */
    char *argv[] = {"sudo", "--", self, "--control", name, NULL};
    g_autofree char *said = NULL;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                      NULL, NULL, &said, NULL, NULL)) {
        error_set(error, NEEDS_ROOT ", and there is no sudo here; run it as root");
        return -1;
    }
    for (struct pollfd waiting = {.fd = listener, .events = POLLIN}; poll(&waiting, 1, 0) > 0;) {
        int control = control_accept(listener);
        if (control >= 0)
            return control;
    }
    const char *last_line = strrchr(g_strchomp(said), '\n');
    error_set(error, NEEDS_ROOT ", and sudo did not give that (%s); run it as root",
              last_line ? last_line + 1 : said);
    return -1;
}

int daemon_start(bool result, GError **error)
{
    if (!probes_are_permitted() && geteuid() == 0) {
        error_set(error, NEEDS_ROOT ", and this root lacks them; in a container, use --privileged");
        return -1;
    }
    int control = probes_are_permitted() ? start_by_fork(error) : start_by_sudo(error);
    if (control >= 0 && !control_send_fd(control, result ? STDOUT_FILENO : STDERR_FILENO)) {
        error_set_errno(error, "cannot reach the recorder");
        fd_clear(&control);
    }
    return control;
}
