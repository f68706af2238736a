#include "reports/export/export.h"

#include "base/text.h"

#include <stdio.h>

struct op *export_next(const struct export_job *job)
{
    struct op *op;
    while ((op = log_reader_next(job->reader)) && !text_matches_any(job->op_globs, op->name))
        op_free(op);
    return op;
}

bool export_redirect(const struct export_job *job, GError **error)
{
    if (!job->output || g_str_equal(job->output, "-"))
        return true;
    /* A slip of the hand must not cost a recording, least of all the one being read. */
    if (log_is_at(job->output))
        return fail(error, "%s is a log; give -o another name", job->output);
    return freopen(job->output, "we", stdout) || fail_errno(error, "cannot write %s", job->output);
}

struct folder *export_folder(const char *path, GError **error)
{
    if (!g_str_equal(path, "-"))
        return folder_open(path, error);
    error_set(error, "this format is a folder, which -o must name; --format jsonl prints ops");
    return NULL;
}

GPtrArray *export_gaps(const struct log_reader *reader, bool with_stop)
{
    const struct run *run = log_reader_run(reader);
    GPtrArray *gaps = g_ptr_array_new_with_free_func(g_free);
    if (run_cut_short(run) && (with_stop || run->ending != ENDING_STOPPED))
        g_ptr_array_add(gaps, g_strdup(run_cut_short(run)));
    for (guint i = 0; i < run->losses->len; i++) {
        g_autofree char *text = loss_text(&g_array_index(run->losses, struct loss, i));
        g_ptr_array_add(gaps, g_strconcat("lost: ", text, NULL));
    }
    return gaps;
}
