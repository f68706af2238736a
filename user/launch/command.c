#include "user/launch/command.h"

#include "base/cli.h"
#include "base/fd.h"
#include "user/launch/sudo_user.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { EXIT_SIGNAL_BASE = 128 };

static bool check_program(const char *name, GError **error)
{
    g_autofree char *path = g_find_program_in_path(name);
    if (path)
        return true;
    if (strchr(name, '/') && g_file_test(name, G_FILE_TEST_EXISTS))
        return fail(error, "cannot run %s: it is not an executable file", name);
    return fail(error, "%s: command not found; check its name and PATH", name);
}

static int run(char **words, int gate)
{
    char go;
    if (read(gate, &go, 1) != 1)
        return EXIT_UNUSABLE;
    g_autoptr(GError) error = NULL;
    if (sudo_user_become(&error) && execvp(words[0], words) != 0)
        error_set_errno(&error, "cannot run %s", words[0]);
    int status = cli_fail(error);
    send(gate, "", 1, MSG_NOSIGNAL);
    return status;
}

bool command_prepare(struct command *command, char **words, GError **error)
{
    int gate[2];
    if (!check_program(words[0], error))
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0 ||
        (command->pid = fork()) < 0)
        return fail_errno(error, "cannot start %s", words[0]);
    if (command->pid == 0) {
        close(gate[1]);
        _exit(run(words, gate[0]));
    }
    close(gate[0]);
    command->gate = gate[1];
    return true;
}

bool command_start(struct command *command)
{
    /* An exec closes the other end; a failure sends a byte first. */
    char failure;
    send(command->gate, "", 1, MSG_NOSIGNAL);
    bool started = read(command->gate, &failure, 1) != 1;
    fd_clear(&command->gate);
    return started;
}

int command_poll(const struct command *command)
{
    int status;
    if (waitpid(command->pid, &status, WNOHANG) <= 0)
        return -1;
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}
