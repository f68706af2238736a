#include "base/cli.h"
#include "reports/common/op_json.h"
#include "reports/export/export.h"

bool export_jsonl(const struct export_request *request, GError **error)
{
    if (!export_redirect(request, error))
        return false;
    g_autoptr(OpJson) json = op_json_new(request->reader, request->without_values ? NULL : stdout);
    g_autoptr(Json) line = json_new();
    for (const struct op *op; !ferror(stdout) && (op = export_next(request));) {
        op_json_add(json, json_reset(line), NULL, op);
        g_string_append_c(line->text, '\n');
        json_flush(line, stdout);
    }
    return cli_flush(error);
}
