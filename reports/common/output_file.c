#include "reports/common/output_file.h"

#include "base/fd.h"
#include "store/read/reader.h"

#include <errno.h>
#include <fcntl.h>

enum { PRIVATE_MODE = S_IRUSR | S_IWUSR };

int output_file_open(const char *option, const char *path, bool *created, GError **error)
{
    /* A slip of the hand must not cost a recording, least of all the one being read. */
    bool is_part = log_part_is_at(path);
    if (is_part || log_is_at(path)) {
        error_set(error, "%s is %sa log; give %s another name", path, is_part ? "part of " : "",
                  option);
        return -1;
    }
    *created = !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    auto_close int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, PRIVATE_MODE);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        error_set(error, "cannot write %s: %s; give %s another name", path, g_strerror(errno),
                  option);
    else if (!*created && S_ISREG(status.st_mode) && status.st_uid != geteuid())
        error_set(error,
                  "%s is another user's, who could read it; remove it, or give %s another name",
                  path, option);
    else
        return g_steal_fd(&fd);
    return -1;
}

bool output_file_clear(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return true;
    /* Some file systems have no modes, and a new file there would have none either. */
    fchmod(fd, PRIVATE_MODE);
    return ftruncate(fd, 0) == 0;
}
