#include "reports/common/kept_text.h"

#include <inttypes.h>

char *kept_text(const struct run *run)
{
    static const char *const reasons[KEPT_REASONS] = {
        [KEPT_START] = "the start",
        [KEPT_INF] = "up to the first Inf",
        [KEPT_NAN] = "up to the first NaN",
        [KEPT_FAILURE] = "up to the first failure",
        [KEPT_CRASH] = "up to the crash",
        [KEPT_HANG] = "up to the hang",
        [KEPT_END] = "the end",
    };
    const char *every = run_setting(run, SETTING_EVERY);
    if (!every && !run->kept->len)
        return run_setting(run, SETTING_BUDGET_SPENT) ? g_strdup("the budget held only some values")
                                                      : NULL;
    GString *text =
        g_string_new(run_may_have_values(run) ? "values are kept" : "summaries are kept");
    if (every)
        g_string_append_printf(text, " in one iteration of every %s", every);
    for (guint i = 0; i < run->kept->len; i++) {
        const struct kept_ops *kept = &g_array_index(run->kept, struct kept_ops, i);
        g_string_append_printf(text, "%s %" PRId64 " to %" PRId64 " (%s)",
                               i == 0                   ? " for ops"
                               : i + 1 < run->kept->len ? ","
                                                        : " and",
                               kept->first_op, kept->last_op, reasons[kept->reason]);
    }
    return g_string_free(text, FALSE);
}
