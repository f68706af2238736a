#include "base/cli.h"
#include "reports/common/op_json.h"
#include "reports/export/export.h"

bool export_jsonl(const struct export_request *request, GError **error)
{
    if (!export_redirect(request, error))
        return false;
    g_autoptr(OpJson) json = op_json_new(request->reader, stdout);
    g_autoptr(GString) line = g_string_new(NULL);
    for (const struct op *op; !ferror(stdout) && (op = export_next(request));) {
        op_json_append(json, g_string_truncate(line, 0), op);
        g_string_append_c(line, '\n');
        fwrite(line->str, 1, line->len, stdout);
    }
    return cli_flush(error);
}
