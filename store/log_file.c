#include "store/log_file.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>

/* A killed recorder leaves its last commits in these files, so they move with the log. */
static const char *const companions[] = {"-wal", "-shm", "-journal"};

static bool keep_old_log(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot write the log %s: it is not a regular file", path);
    auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, "another oplog-bpf is recording into %s", path);

    g_autofree char *old = g_strconcat(path, ".old", NULL);
    if (rename(path, old) != 0)
        return fail_errno(error, "cannot keep the log %s as %s", path, old);
    for (size_t i = 0; i < G_N_ELEMENTS(companions); i++) {
        g_autofree char *from = g_strconcat(path, companions[i], NULL);
        g_autofree char *to = g_strconcat(old, companions[i], NULL);
        unlink(to);
        if (rename(from, to) != 0 && errno != ENOENT)
            return fail_errno(error, "cannot keep %s as %s", from, to);
    }
    return true;
}

int log_file_create(const char *path, GError **error)
{
    if (!keep_old_log(path, error))
        return -1;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        error_set_errno(error, "cannot write the log %s", path);
    else
        flock(fd, LOCK_EX | LOCK_NB);
    return fd;
}
