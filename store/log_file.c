#include "store/log_file.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

const char *const log_parts[LOG_PARTS] = {"", "-wal", "-shm", "-journal", SPOOL_SUFFIX};

/*
 * Both locks belong to an open file, not to the process as SQLite's own do. The mark is on a byte
 * that SQLite never locks. The other range is SQLite's shared lock, which its file format fixes.
 */
enum { MARK_AT = 0, SHARED_AT = 0x40000002, SHARED_BYTES = 510 };

static bool lock_range(int fd, short type, off_t start, off_t bytes)
{
    struct flock range = {.l_type = type, .l_start = start, .l_len = bytes};
    return fcntl(fd, F_OFD_SETLK, &range) == 0;
}

static bool mark(int fd, const char *path, GError **error)
{
    if (lock_range(fd, F_WRLCK, MARK_AT, 1))
        return true;
    if (errno == EAGAIN || errno == EACCES)
        return fail(error, "%s is being recorded or indexed; try again when that has ended", path);
    return fail_errno(error, "cannot lock the log %s", path);
}

bool log_file_is_locked(int fd)
{
    struct flock range = {.l_type = F_RDLCK, .l_start = MARK_AT, .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

bool log_file_keep_writers_out(int fd)
{
    return lock_range(fd, F_RDLCK, MARK_AT, 1);
}

bool log_file_share(int fd)
{
    return lock_range(fd, F_RDLCK, SHARED_AT, SHARED_BYTES);
}

bool log_file_check_parts(const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    for (size_t i = 1; real && i < LOG_PARTS; i++) {
        g_autofree char *part = g_strconcat(real, log_parts[i], NULL);
        struct stat status;
        if (lstat(part, &status) == 0 && !S_ISREG(status.st_mode))
            return fail(error, "%s is not a regular file, and is in the log's way; remove it",
                        part);
    }
    return true;
}

/* What lies under these names is not the new log's, and may be open to someone else. */
static bool remove_parts(const char *path, GError **error)
{
    for (size_t i = 1; i < LOG_PARTS; i++) {
        g_autofree char *part = g_strconcat(path, log_parts[i], NULL);
        struct stat status;
        if (lstat(part, &status) == 0 && unlink(part) != 0)
            return fail_errno(error, "cannot remove %s, which is in the log's way", part);
    }
    return true;
}

int log_file_create(const char *path, GError **error)
{
    auto_close int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        error_set_errno(error, "cannot write the log %s", path);
        return -1;
    }
    if (mark(fd, path, error) && remove_parts(path, error))
        return g_steal_fd(&fd);
    unlink(path);
    return -1;
}

bool log_file_replace(const char *from, const char *to)
{
    return remove_parts(to, NULL) && rename(from, to) == 0;
}

/* As in SQLite, a folder that cannot be read, or whose file system syncs none, is passed over. */
bool log_file_sync(int fd, const char *path, GError **error)
{
    g_autofree char *name = g_path_get_dirname(path);
    auto_close int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (fsync(fd) == 0 && (folder < 0 || fsync(folder) == 0 || errno == EINVAL)) ||
           fail_errno(error, "cannot sync %s to disk", path);
}

int log_file_lock(const char *path, GError **error)
{
    auto_close int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0 && errno == ELOOP)
        error_set(error, "%s is a symbolic link; to change a log, name the file itself", path);
    else if (fd < 0)
        error_set_errno(error, "cannot change the log %s", path);
    else if (mark(fd, path, error))
        return g_steal_fd(&fd);
    return -1;
}
