#include "reports/compare/gap_text.h"

#include "base/text.h"

#include <inttypes.h>

static char *text_of_both(const struct data_gap *gap)
{
    g_autofree char *ops = text_count(gap->ops, "op");
    if (gap->kind == GAP_NO_VALUES)
        return g_strdup_printf("the values of %s could not all be compared; record both runs to "
                               "their end, with --values full",
                               ops);
    return g_strdup_printf(
        "summaries cannot show that rounding explains %s; record both runs with --values full",
        ops);
}

char *gap_text(const struct data_gap *gap)
{
    const struct trace *trace = gap->trace;
    switch (gap->kind) {
    case GAP_NO_OPS:
        return g_strdup_printf("%s holds no ops", trace->name);
    case GAP_CUT_SHORT:
        return g_strdup_printf("%s: %s", trace->name, run_cut_short(log_reader_run(trace->reader)));
    case GAP_MISSING_OP:
        return g_strdup_printf("%s lacks op %u, and is compared up to there", trace->name,
                               trace->unbroken);
    case GAP_LOSS: {
        g_autofree char *text = loss_text(gap->loss);
        return g_strdup_printf("%s: %s%s", trace->name, trace->is_imported ? "" : "lost: ", text);
    }
    case GAP_CRASH:
        return g_strdup_printf("%s: the JVM crashed in op %" PRId64 ", %s", trace->name,
                               gap->op->id, gap->op->name);
    case GAP_HANG:
        return g_strdup_printf("%s: op %" PRId64 ", %s, did not return", trace->name, gap->op->id,
                               gap->op->name);
    case GAP_STRAY_CRASH:
        return g_strdup_printf("%s: the JVM crashed %s", trace->name,
                               gap->crash->is_worker ? "on a worker thread" : "outside any op");
    default:
        return text_of_both(gap);
    }
}
