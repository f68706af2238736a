#include "user/launch/client.h"

#include "base/cli.h"
#include "base/control.h"
#include "base/fd.h"
#include "user/check.h"
#include "user/launch/command.h"
#include "user/launch/daemon.h"
#include "user/launch/signals.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

/* A signal this long after the first is no echo of it, but a user who has waited enough. */
enum { IMPATIENT_US = 2000000 };

struct client {
    struct command command; /* its pid is 0 when attaching */
    bool command_runs;
    bool leads_group; /* which holds the command, and whatever that starts */
    const char *log;
    bool is_log_lost;
    int control, signals;
    int command_status, recorder_status; /* -1 until known */
    gint64 asked_to_stop_us;             /* 0 until then */
};

static const int caught_signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/* What a terminal sends reaches the command by itself, but for the hangup of a session's leader. */
static bool is_ours_to_pass_on(const struct signalfd_siginfo *signal)
{
    return signal->ssi_code != SI_KERNEL || (signal->ssi_signo == SIGHUP && getsid(0) == getpid());
}

/* A recorder that is stopped, or whose disk has stalled, must not keep the terminal for ever. */
static void stop_recorder(struct client *client)
{
    gint64 now = g_get_monotonic_time();
    client->asked_to_stop_us = client->asked_to_stop_us ?: now;
    fd_clear(&client->command.gate);
    shutdown(client->control, SHUT_WR);
    if (now - client->asked_to_stop_us >= IMPATIENT_US) {
        cli_say("not waiting for the recorder any longer; it closes the log when it can");
        fd_clear(&client->control);
    }
}

/* No terminal does this for the shell's command, whose JVM may be the child of a script. */
static void signal_group(struct client *client, const struct signalfd_siginfo *signal)
{
    if ((pid_t)signal->ssi_pid == getpid())
        return;
    kill(0, (int)signal->ssi_signo);
    if (!client->command_runs)
        stop_recorder(client);
}

static void on_signal(struct client *client)
{
    struct signalfd_siginfo signal;
    if (read(client->signals, &signal, sizeof signal) != sizeof signal)
        return;
    if (signal.ssi_signo == SIGCHLD) {
        if (client->command_runs &&
            (client->command_status = command_poll(&client->command)) >= 0) {
            client->command_runs = false;
            control_send_number(client->control, "exit_status", client->command_status);
        }
    } else if (signal.ssi_signo == SIGUSR1) {
        control_send_number(client->control, "report", true);
    } else if (client->leads_group) {
        signal_group(client, &signal);
    } else if (!client->command_runs) {
        stop_recorder(client);
    } else if (is_ours_to_pass_on(&signal)) {
        kill(client->command.pid, (int)signal.ssi_signo);
    }
}

static void on_message(struct client *client)
{
    g_autoptr(cJSON) message = control_receive(client->control);
    if (!message) {
        client->is_log_lost = !g_file_test(client->log, G_FILE_TEST_EXISTS);
        if (client->is_log_lost)
            cli_say("the recorder died, and the log is lost: %s is not there", client->log);
        else
            cli_say("the recorder died; the log holds what it had written by then. Keep its "
                    "-wal and -spool files with it");
        fd_clear(&client->control);
    } else if (control_number(message, "lost") > 0) {
        client->is_log_lost = true;
    } else if (control_number(message, "done") >= 0) {
        client->recorder_status = control_number(message, "done");
        fd_clear(&client->control);
    } else if (client->command.gate >= 0) {
        client->command_runs = command_start(&client->command);
        if (!client->command_runs)
            control_send_number(client->control, "not_started", true);
    }
}

static void send_request(int control, const struct options *options, pid_t root)
{
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON_AddItemToObject(request, "argv",
                          cJSON_CreateStringArray((const char *const *)options->argv,
                                                  (int)g_strv_length(options->argv)));
    cJSON_AddNumberToObject(request, "pid", root);
    control_send(control, request);
}

/* Ctrl-C is the shell's, and the program is to outlive it. Until now sudo needed the terminal. */
static void leave_terminal(struct client *client)
{
    client->leads_group = setpgid(0, 0) == 0;
    setpgid(client->command.pid, getpid());
}

/* For the command to inherit: in the background, these would stop it with nobody to say so. */
static void ignore_terminal_stops(void)
{
    signal(SIGTTIN, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
}

int client_run(const struct options *options)
{
    struct client client = {
        .command.gate = -1, .log = options->log, .command_status = -1, .recorder_status = -1};
    g_autoptr(GError) error = NULL;
    if (options->shell)
        ignore_terminal_stops();
    if (options->command && !command_prepare(&client.command, options->command, &error))
        return cli_fail(error);
    signal(SIGCHLD, SIG_DFL);
    client.control = daemon_start(options->check, &error);
    if (client.control < 0)
        return options->check ? check_run(options, error) : cli_fail(error);
    if (options->shell)
        leave_terminal(&client);
    client.signals = signals_catch(caught_signals, G_N_ELEMENTS(caught_signals));
    send_request(client.control, options, client.command.pid ?: options->pid);

    while (client.control >= 0 || client.command_runs) {
        struct pollfd sources[] = {{.fd = client.signals, .events = POLLIN},
                                   {.fd = client.control, .events = POLLIN}};
        poll(sources, G_N_ELEMENTS(sources), -1);
        if (sources[0].revents)
            on_signal(&client);
        if (sources[1].revents && client.control >= 0)
            on_message(&client);
    }
    if (client.command_status == EXIT_SUCCESS && client.is_log_lost)
        return EXIT_UNUSABLE;
    if (client.command_status >= 0)
        return client.command_status;
    return options->command || client.recorder_status < 0 ? EXIT_UNUSABLE : client.recorder_status;
}
