#include "user/calls/dry_run.h"

#include "base/cli.h"
#include "base/fd.h"
#include "base/text.h"
#include "user/calls/matches.h"
#include "user/launch/command.h"
#include "user/launch/signals.h"
#include "user/libnd4j/instrument.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>

enum { LOOK_MS = 10, PATIENCE_MS = 5000 };

static struct library *libnd4j_of(pid_t pid, GError **error)
{
    struct proc proc;
    if (!proc_open(&proc, pid, error))
        return NULL;
    g_autoptr(GPtrArray) mappings = proc_mappings(&proc, error);
    struct library *library = mappings ? library_find(&proc, mappings, LIBND4J_GLOB, error) : NULL;
    proc_close(&proc);
    if (!library)
        g_prefix_error(error, "cannot list the functions of pid %d: ", pid);
    return library;
}

static struct library *libnd4j_in_group(pid_t group)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    struct library *library = NULL;
    for (const char *name; !library && processes && (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        library = pid > 0 && getpgid(pid) == group ? libnd4j_of(pid, NULL) : NULL;
    }
    return library;
}

/* In a group of its own, with no input, and with its output apart from the list. */
static bool start_aside(struct command *command, char **words, GError **error)
{
    auto_close int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    auto_close int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool prepared = command_prepare(command, words, error);
    dup2(output, STDOUT_FILENO);
    return prepared && ((setpgid(command->pid, 0) == 0 && command_start(command)) ||
                        fail(error, "%s did not start", words[0]));
}

/* Only the command knows which libnd4j it will load. */
static struct library *libnd4j_of_command(char **words, GError **error)
{
    struct command command;
    if (!start_aside(&command, words, error))
        return NULL;
    auto_close int signals = signals_catch((int[]){SIGINT, SIGTERM, SIGHUP}, 3);
    cli_say("running the command until it has loaded libnd4j, and then ending it");
    struct library *library = NULL;
    bool runs = true;
    while (!library && (runs = command_poll(&command) < 0) &&
           poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, LOOK_MS) == 0)
        library = libnd4j_in_group(command.pid);
    for (int waited_ms = 0; runs; waited_ms += LOOK_MS) {
        if (waited_ms == 0 || waited_ms == PATIENCE_MS)
            kill(-command.pid, waited_ms ? SIGKILL : SIGTERM);
        poll(NULL, 0, LOOK_MS);
        runs = command_poll(&command) < 0;
    }
    if (!library)
        error_set(error, "the command ended before it had loaded libnd4j");
    return library;
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(((const struct match *)a)->bare, ((const struct match *)b)->bare)
               ?: strcmp(((const struct match *)a)->name, ((const struct match *)b)->name);
}

int dry_run(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Library) library = options->command ? libnd4j_of_command(options->command, &error)
                                                  : libnd4j_of(options->pid, &error);
    g_auto(Matches) matches = {0};
    if (!library || !matches_find(&matches, library, options->call_globs, 0, &error))
        return cli_fail(error);
    g_array_sort(matches.functions, by_name);
    for (guint i = 0; i < matches.functions->len; i++) {
        g_autofree char *name =
            text_for_terminal(g_array_index(matches.functions, struct match, i).name);
        puts(name);
    }
    if (!cli_flush(&error))
        return cli_fail(error);
    g_autofree char *text = matches_text(&matches, library);
    cli_say("--trace-calls would trace %s", text);
    return EXIT_SUCCESS;
}
