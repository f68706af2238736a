/* Traced calls, as the lines that a libnd4j built with -finstrument-functions prints. */
#include "base/cli.h"
#include "base/text.h"
#include "reports/export/export.h"

static void print_line(const char *verb, const struct traced_call *call)
{
    g_autofree char *name = text_for_terminal(call->function->name);
    g_autofree char *library = text_for_terminal(call->function->library);
    printf(" %s %s (%s)\n", verb, name, library);
}

static void print_calls(const GArray *calls)
{
    const struct traced_call *open[DEEPEST_CALL + 1];
    int depth = 0;
    for (guint i = 0; i <= calls->len; i++) {
        const struct traced_call *call =
            i < calls->len ? &g_array_index(calls, struct traced_call, i) : NULL;
        while (depth && (!call || depth > call->depth))
            if (open[--depth]->duration_ns != NO_TIME)
                print_line("exit", open[depth]);
        if (call)
            print_line("enter", open[depth++] = call);
    }
}

bool export_calls(const struct export_request *request, GError **error)
{
    if (log_reader_op_with_calls(request->reader, 0) == NO_OP)
        return export_check(request, error) &&
               fail(error, "%s holds no calls; record them with oplog-bpf --trace-calls GLOB",
                    log_reader_path(request->reader));
    if (!export_redirect(request, error))
        return false;
    for (const struct op *op; !ferror(stdout) && (op = export_next(request));) {
        g_autoptr(GArray) calls = log_reader_calls(request->reader, op->id);
        print_calls(calls);
    }
    return cli_flush(error);
}
