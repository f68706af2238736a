#include "base/cli.h"
#include "user/launch/back.h"
#include "user/launch/front.h"
#include "user/probes/probes.h"
#include "user/process/proc.h"
#include "user/recorder.h"

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, argv, &error))
        return cli_fail(error);
    if (options.control)
        return back_call(options.control);
    /* Before asking for a password, or moving the last log aside. */
    if (options.pid && !proc_exists(options.pid, &error))
        return cli_fail(error);
    if (options.pid && probes_are_permitted())
        return recorder_run(&options, options.pid, NO_CONTROL);
    return front_run(&options);
}
