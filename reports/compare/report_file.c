#include "reports/compare/report_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REPORT_MODE = S_IRUSR | S_IWUSR };

struct report_file {
    char *path;
    FILE *stream;
    bool created, written;
};

struct report_file *report_file_open(const char *option, const char *path, GError **error)
{
    if (log_is_at(path)) {
        error_set(error, "%s is a log; give %s another name", path, option);
        return NULL;
    }
    bool created = !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, REPORT_MODE);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!stream) {
        error_set(error, "cannot write %s: %s; give %s another name", path, g_strerror(errno),
                  option);
        return NULL;
    }
    struct report_file *file = g_new(struct report_file, 1);
    *file = (struct report_file){g_strdup(path), stream, created};
    return file;
}

void report_file_free(struct report_file *file)
{
    fclose(file->stream);
    if (file->created && !file->written)
        unlink(file->path);
    g_free(file->path);
    g_free(file);
}

/* A pipe or a device is written as it is. */
static bool empty_if_regular(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return true;
    /* Some file systems have no modes, and that is no reason to go without the report. */
    fchmod(fd, REPORT_MODE);
    return ftruncate(fd, 0) == 0;
}

bool report_file_write(struct report_file *file, report_writer *write,
                       const struct comparison *comparison, GError **error)
{
    if (!file)
        return true;
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *draft = open_memstream(&text, &size);
    write(draft, comparison);
    fclose(draft);
    for (int run = A; run < RUNS; run++)
        if (!log_reader_check(comparison->traces[run]->reader, error))
            return false;
    file->written = empty_if_regular(fileno(file->stream)) &&
                    fwrite(text, 1, size, file->stream) == size && fflush(file->stream) == 0;
    return file->written || fail_errno(error, "cannot write %s", file->path);
}
