#include "base/error.h"

#include <errno.h>

static GQuark error_domain(void)
{
    return g_quark_from_static_string("oplog");
}

void error_set(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(error_domain(), 0, format, args));
    va_end(args);
}

void error_set_errno(GError **error, const char *format, ...)
{
    int code = errno;
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    g_set_error(error, error_domain(), code, "%s: %s", what, g_strerror(code));
}
