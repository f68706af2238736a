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
    const struct loaded_run *logged = gap->logged;
    switch (gap->kind) {
    case GAP_NO_OPS:
        return g_strdup_printf("%s holds no ops", logged->name);
    case GAP_NO_COMMON_TEST:
        return g_strdup_printf("%s has no test that the other run has too", logged->name);
    case GAP_CUT_SHORT:
        return g_strdup_printf("%s: %s", logged->name,
                               run_cut_short(log_reader_run(logged->reader)));
    case GAP_MISSING_OP:
        return g_strdup_printf("%s lacks op %" PRId64 ", so what depends on it cannot be judged",
                               logged->name, logged->first_lost);
    case GAP_LOSS: {
        g_autofree char *text = loss_text(gap->loss);
        return g_strdup_printf("%s: %s%s", logged->name, logged->is_imported ? "" : "lost: ", text);
    }
    case GAP_CRASH:
        return g_strdup_printf("%s: the JVM crashed in op %" PRId64 ", %s", logged->name,
                               gap->op->id, gap->op->name);
    case GAP_HANG:
        return g_strdup_printf("%s: op %" PRId64 ", %s, did not return", logged->name, gap->op->id,
                               gap->op->name);
    case GAP_STRAY_CRASH:
        return g_strdup_printf("%s: the JVM crashed %s", logged->name,
                               gap->crash->is_worker ? "on a worker thread" : "outside any op");
    default:
        return text_of_both(gap);
    }
}
