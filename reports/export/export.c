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
