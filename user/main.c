#include "base/cli.h"
#include "user/calls/dry_run.h"
#include "user/check.h"
#include "user/launch/client.h"
#include "user/launch/daemon.h"
#include "user/probes/probes.h"
#include "user/process/proc.h"
#include "user/recorder.h"

#include <fcntl.h>
#include <unistd.h>

/* A socket that landed on a closed standard descriptor would get our messages. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    fill_standard_descriptors();
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, argv, &error))
        return cli_fail(error);
    if (options.control)
        return daemon_call(options.control);
    /* Before asking for a password, or moving the last log aside. */
    if (options.pid && !proc_exists(options.pid, &error))
        return cli_fail(error);
    if (options.dry_run)
        return dry_run(&options);
    if (options.check && probes_are_permitted())
        return check_run(&options, NULL);
    if (options.pid && !options.shell && probes_are_permitted())
        return recorder_run(&options, options.pid, NO_CONTROL);
    return client_run(&options);
}
