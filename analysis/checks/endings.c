/* Ops that failed, crashed or did not return. */
#include "analysis/checks/check.h"
#include "base/symbol.h"

static bool check_status(const struct op_header *op_header, void *data)
{
    struct check *check = data;
    check->warnings.unfinished |= op_header->status == OP_UNFINISHED;
    g_autoptr(Op) op =
        op_header->status == OP_UNFINISHED ? NULL : log_reader_op(check->reader, op_header->id);
    if (!op)
        return true;
    const GPtrArray *snapshots = log_reader_snapshots(check->reader, op->id);
    const char *function = snapshots && op->status == OP_CRASHED
                               ? snapshot_function(snapshots->pdata[snapshots_latest(snapshots)])
                               : NULL;
    g_autofree char *name = function ? symbol_shorten(function) : NULL;
    g_autofree char *key = g_strconcat("ending ", op->error ?: "", " ", name, NULL);
    if (!check_is_repeat(check, op, key))
        check_report(
            check, op, key,
            (struct warning){.kind = op->status == OP_FAILED ? WARNING_FAILURE : WARNING_CRASH,
                             .trouble = TROUBLE_ENDING});
    return true;
}

static void check_stray_crashes(struct check *check, const GPtrArray *snapshots)
{
    for (guint i = 0; i < snapshots->len; i++)
        check_add(check, (struct warning){.kind = WARNING_CRASH,
                                          .trouble = TROUBLE_STRAY_CRASH,
                                          .op = NO_OP,
                                          .index = i});
}

/* An op that happened to be running when the user asked is in order, if it then ended. */
static void check_hang(struct check *check, const GPtrArray *snapshots)
{
    g_autoptr(Op) op = log_reader_op(check->reader, ((struct snapshot *)snapshots->pdata[0])->op);
    bool hangs = op && op->status == OP_UNFINISHED;
    for (guint i = 0; op && i < snapshots->len; i++)
        hangs |= ((struct snapshot *)snapshots->pdata[i])->kind == SNAPSHOT_HANG;
    if (!hangs || op->status == OP_CRASHED || check_is_repeat(check, op, "hang"))
        return;
    check_report(check, op, "hang",
                 (struct warning){.kind = WARNING_HANG, .trouble = TROUBLE_HANG});
}

static gint by_op(gconstpointer a, gconstpointer b)
{
    const struct snapshot *x = ((const GPtrArray *)a)->pdata[0],
                          *y = ((const GPtrArray *)b)->pdata[0];
    return (x->op > y->op) - (x->op < y->op);
}

void check_endings(struct check *check)
{
    scan_troubled_ops(check->reader, check_status, check);
    g_autoptr(GList) lists = g_list_sort(log_reader_snapshot_lists(check->reader), by_op);
    for (const GList *item = lists; item; item = item->next) {
        const GPtrArray *snapshots = item->data;
        bool has_op = ((struct snapshot *)snapshots->pdata[0])->op != NO_OP;
        (has_op ? check_hang : check_stray_crashes)(check, snapshots);
    }
}
