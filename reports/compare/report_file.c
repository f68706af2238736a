#include "reports/compare/report_file.h"

#include "reports/common/output_file.h"

#include <unistd.h>

struct report_file {
    char *path;
    FILE *stream;
    bool created, written;
};

struct report_file *report_file_open(const char *option, const char *path, GError **error)
{
    bool created;
    int fd = output_file_open(option, path, &created, error);
    if (fd < 0)
        return NULL;
    struct report_file *file = g_new(struct report_file, 1);
    *file =
        (struct report_file){.path = g_strdup(path), .stream = fdopen(fd, "w"), .created = created};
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
        if (!log_reader_check(comparison->runs[run]->reader, error))
            return false;
    file->written = output_file_clear(fileno(file->stream)) &&
                    fwrite(text, 1, size, file->stream) == size && fflush(file->stream) == 0;
    return file->written || fail_errno(error, "cannot write %s", file->path);
}
