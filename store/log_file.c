#include "store/log_file.h"

#include "base/fd.h"
#include "store/index.h"
#include "store/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/fsuid.h>
#include <sys/stat.h>

/* A killed recorder leaves its last commits beside the log, so they move with it. */
static const char *const parts[] = {"", "-wal", "-shm", "-journal"};

static bool holds_no_ops(const char *path)
{
    g_autoptr(LogReader) reader = log_reader_open(path, NULL);
    if (!reader)
        return false;
    log_reader_scan(reader, 0, INT64_MAX);
    g_autoptr(Op) op = log_reader_next(reader);
    return !op && log_reader_check(reader, NULL);
}

bool log_is_own(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = g_strconcat(path, parts[i], NULL);
        struct stat status;
        if (lstat(part, &status) == 0 &&
            (!S_ISREG(status.st_mode) || status.st_uid != (uid_t)setfsuid(-1)))
            return false;
    }
    return log_is_at(path);
}

bool log_file_is_locked(int fd)
{
    bool locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return locked;
}

bool log_file_check_parts(const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    for (size_t i = 1; real && i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = g_strconcat(real, parts[i], NULL);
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
    for (size_t i = 1; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = g_strconcat(path, parts[i], NULL);
        struct stat status;
        if (lstat(part, &status) == 0 && unlink(part) != 0)
            return fail_errno(error, "cannot remove %s, which is in the log's way", part);
    }
    return true;
}

static bool keep_old_log(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return remove_parts(path, error);
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot write the log %s: it is not a regular file", path);
    auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd >= 0 && log_file_is_locked(fd))
        return fail(error, "another oplog-bpf is recording into %s, or it is being indexed", path);

    if (!log_file_check_parts(path, error))
        return false;
    if (status.st_size && !log_is_at(path))
        return fail(error, "%s exists, and is not a log that can be read", path);

    /* A launch that failed must not push out the last good log. */
    g_autofree char *old = g_strconcat(path, ".old", NULL);
    bool worthless =
        !status.st_size ||
        (holds_no_ops(path) && !g_file_test(old, G_FILE_TEST_IS_SYMLINK) && log_is_at(old));
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *from = g_strconcat(path, parts[i], NULL);
        g_autofree char *to = g_strconcat(old, parts[i], NULL);
        if (!worthless && i > 0)
            unlink(to);
        if ((worthless ? unlink(from) : rename(from, to)) != 0 && errno != ENOENT)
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

int log_file_lock(const char *path, GError **error)
{
    auto_close int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0 && errno == ELOOP)
        error_set(error, "%s is a symbolic link; to change a log, name the file itself", path);
    else if (fd < 0)
        error_set_errno(error, "cannot change the log %s", path);
    else if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        error_set(error, "%s is being recorded or indexed; try again when that has ended", path);
    else
        return g_steal_fd(&fd);
    return -1;
}

static bool has_sources(const char *path)
{
    g_autoptr(LogIndex) index = log_index_open(path, INDEX_READ, NULL);
    g_autoptr(GArray) roots = index ? log_index_roots(index) : NULL;
    for (guint i = 0; roots && i < roots->len; i++)
        if (g_array_index(roots, struct source_root, i).whole)
            return true;
    return false;
}

int log_file_reuse(const char *path)
{
    if (!log_is_own(path))
        return -1;
    auto_close int fd = log_file_lock(path, NULL);
    /* It is about to hold the program's data, so it must be as private as a new log. */
    bool usable =
        fd >= 0 && holds_no_ops(path) && has_sources(path) && fchmod(fd, S_IRUSR | S_IWUSR) == 0;
    return usable ? g_steal_fd(&fd) : -1;
}
