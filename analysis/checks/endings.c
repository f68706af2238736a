/* Ops that failed, crashed or did not return. */
#include "analysis/checks/check.h"
#include "analysis/checks/incident.h"

static bool check_status(const struct op_header *op_header, void *data)
{
    struct check *check = data;
    check->warnings.unfinished |= op_header->status == OP_UNFINISHED;
    g_autoptr(Op) op =
        op_header->status == OP_UNFINISHED ? NULL : log_reader_op(check->reader, op_header->id);
    if (!op)
        return true;
    const GPtrArray *snapshots = log_reader_snapshots(check->reader, op->id);
    g_autofree char *place = snapshots && op->status == OP_CRASHED
                                 ? incident_place_text(snapshots->pdata[incident_latest(snapshots)])
                                 : NULL;
    g_autofree char *reason = g_strconcat(op->error ?: "libnd4j gave no reason", place, NULL);
    if (!check_is_repeat(check, op, reason))
        check_report(check, op->status == OP_FAILED ? WARNING_FAILURE : WARNING_CRASH, op, reason,
                     g_string_new(reason));
    return true;
}

static void check_stray_crashes(struct check *check, const GPtrArray *snapshots)
{
    for (guint i = 0; i < snapshots->len; i++) {
        const struct snapshot *crash = snapshots->pdata[i];
        g_autofree char *signal = snapshot_signal_text(crash);
        g_autofree char *place = incident_place_text(crash);
        struct warning warning = {
            .kind = WARNING_CRASH,
            .op = NO_OP,
            .where = NULL,
            .message = g_strconcat(
                signal, place,
                crash->is_worker ? "; no one op could be tied to it" : ", outside any op", NULL)};
        g_array_append_val(check->warnings.found, warning);
    }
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
    g_autofree char *text = incident_hang_text(op, snapshots);
    check_report(check, WARNING_HANG, op, "hang", g_string_new(text));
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
