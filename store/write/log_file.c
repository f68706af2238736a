#include "store/write/log_file.h"

#include "base/fd.h"
#include "store/read/reader.h"
#include "store/sources/index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/stat.h>

/* A killed recorder leaves its last commits beside the log, so they move with it. */
static const char *const parts[] = {"", "-wal", "-shm", "-journal"};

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

bool log_part_is_at(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    for (size_t i = 1; real && i < G_N_ELEMENTS(parts); i++) {
        if (!g_str_has_suffix(real, parts[i]))
            continue;
        g_autofree char *log = g_strndup(real, strlen(real) - strlen(parts[i]));
        return log_is_at(log);
    }
    return false;
}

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

static bool is_being_written(const char *path)
{
    auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    return fd >= 0 && log_file_is_locked(fd);
}

static bool check_old_name(const char *path, const char *old, GError **error)
{
    struct stat status;
    if (lstat(old, &status) != 0)
        return true;
    if (!log_is_at(old))
        return fail(error, "cannot keep %s as %s, which exists and is not a log that can be read",
                    path, old);
    return !is_being_written(old) ||
           fail(error, "cannot keep %s as %s, which is being recorded or indexed", path, old);
}

static bool keep_old_log(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot write the log %s: it is not a regular file", path);
    if (is_being_written(path))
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
    if (!worthless && !check_old_name(path, old, error))
        return false;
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

int log_file_create_new(const char *path, GError **error)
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

int log_file_create(const char *path, GError **error)
{
    return keep_old_log(path, error) ? log_file_create_new(path, error) : -1;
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
