#include "reports/export/export.h"

#include "base/fd.h"
#include "reports/common/output_file.h"

#include <stdio.h>

const struct op *export_next(const struct export_request *request)
{
    const struct op *op;
    while ((op = read_ahead_next(request->ops)) && !filter_matcher_passes(request->matcher, op))
        ;
    return op;
}

bool export_check(const struct export_request *request, GError **error)
{
    return read_ahead_check(request->ops, error) && log_reader_check(request->reader, error);
}

bool export_names_a_file(const struct export_request *request)
{
    return request->output && !g_str_equal(request->output, "-");
}

static bool redirect_to_file(const char *path, GError **error)
{
    bool created;
    int fd = output_file_open("-o", path, &created, error);
    if (fd < 0)
        return false;
    bool is_ready = output_file_clear(fd) && dup2(fd, STDOUT_FILENO) >= 0;
    if (!is_ready)
        error_set_errno(error, "cannot write %s", path);
    if (fd != STDOUT_FILENO)
        close(fd);
    return is_ready;
}

bool export_redirect(const struct export_request *request, GError **error)
{
    if (export_names_a_file(request) && !redirect_to_file(request->output, error))
        return false;
    /* Ops can come to a gigabyte of text a second. */
    static char buffer[1 << 18];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return true;
}

struct export_dir *export_folder(const char *path, GError **error)
{
    if (!g_str_equal(path, "-"))
        return export_dir_open(path, error);
    error_set(error, "this format is a folder, which -o must name; --format jsonl prints ops");
    return NULL;
}

GPtrArray *export_gaps(const struct run *run, bool with_stop)
{
    GPtrArray *gaps = g_ptr_array_new_with_free_func(g_free);
    if (run_cut_short(run) && (with_stop || run->ending != ENDING_STOPPED))
        g_ptr_array_add(gaps, g_strdup(run_cut_short(run)));
    for (guint i = 0; i < run->losses->len; i++) {
        g_autofree char *text = loss_text(&g_array_index(run->losses, struct loss, i));
        g_ptr_array_add(gaps, g_strconcat("lost: ", text, NULL));
    }
    return gaps;
}

bool export_refuse_no_ops(const struct export_request *request, GError **error)
{
    return fail(error, "no op of %s matches; --format jsonl lists them",
                log_reader_path(request->reader));
}
