#include "base/cli.h"
#include "reports/export/export.h"
#include "reports/page/run/run_page.h"

bool export_html(const struct export_request *request, GError **error)
{
    if (!export_names_a_file(request) && isatty(STDOUT_FILENO))
        return fail(error, "name a file for the page, as in -o run.html");
    if (!export_redirect(request, error))
        return false;
    g_autoptr(GPtrArray) gaps = export_gaps(request->run, true);
    run_page_write(stdout, request->reader, request->filter, gaps);
    return cli_flush(error);
}
