#include "store/write/old_log.h"

#include "base/fd.h"
#include "store/log_file.h"
#include "store/read/reader.h"
#include "store/sources/index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

static bool holds_no_ops(const char *path)
{
    g_autoptr(LogReader) reader = log_reader_open_file(path, NULL);
    if (!reader)
        return false;
    log_reader_scan(reader, 0, INT64_MAX);
    g_autoptr(Op) op = log_reader_next(reader);
    return !op && log_reader_check(reader, NULL);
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

bool old_log_keep(const char *path, GError **error)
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
    for (size_t i = 0; i < LOG_PARTS; i++) {
        g_autofree char *from = g_strconcat(path, log_parts[i], NULL);
        g_autofree char *to = g_strconcat(old, log_parts[i], NULL);
        if (!worthless && i > 0)
            unlink(to);
        if ((worthless ? unlink(from) : rename(from, to)) != 0 && errno != ENOENT)
            return fail_errno(error, "cannot keep %s as %s", from, to);
    }
    return true;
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

int old_log_reuse(const char *path)
{
    if (!log_is_own(path))
        return -1;
    auto_close int fd = log_file_lock(path, NULL);
    /* It is about to hold the program's data, so it must be as private as a new log. */
    bool usable =
        fd >= 0 && holds_no_ops(path) && has_sources(path) && fchmod(fd, S_IRUSR | S_IWUSR) == 0;
    return usable ? g_steal_fd(&fd) : -1;
}
