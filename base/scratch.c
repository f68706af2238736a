#include "base/scratch.h"

#include "base/fd.h"

#include <fcntl.h>
#include <sys/wait.h>

static void sweep(const char *path, int lifeline)
{
    setsid();
    /* Another cleaner's lifeline must not stay open here. */
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    while (read(STDIN_FILENO, &(char){0}, 1) > 0)
        ;
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    auto_close int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        unlinkat(folder, name, 0);
    rmdir(path);
}

bool scratch_open(struct scratch *scratch, GError **error)
{
    int ends[2];
    if (!(scratch->path = g_dir_make_tmp("oplog-XXXXXX", error)))
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0 || (scratch->page_cache = fork()) < 0)
        return fail_errno(error, "cannot look after %s", scratch->path);
    close(ends[scratch->page_cache == 0]);
    if (scratch->page_cache == 0) {
        sweep(scratch->path, ends[0]);
        _exit(EXIT_SUCCESS);
    }
    scratch->lifeline = ends[1];
    return true;
}

void scratch_close(struct scratch *scratch)
{
    if (scratch->page_cache > 0) {
        close(scratch->lifeline);
        waitpid(scratch->page_cache, NULL, 0);
    }
    g_free(scratch->path);
}
