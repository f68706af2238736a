#include "base/cli.h"
#include "reports/export/export.h"
#include "reports/op_json.h"

bool export_jsonl(const struct export_job *job, GError **error)
{
    if (!export_redirect(job, error))
        return false;
    g_autoptr(OpJson) json = op_json_new(job->reader, true);
    for (struct op *op; !ferror(stdout) && (op = export_next(job)); op_free(op)) {
        op_json_print(json, op, stdout);
        putchar('\n');
    }
    return cli_flush(error);
}
