#include "analysis/compare/data_gap.h"

static void add_gap(GArray *gaps, struct data_gap gap)
{
    g_array_append_val(gaps, gap);
}

static void list_losses(const struct loaded_run *logged, GArray *gaps)
{
    const struct run *run = log_reader_run(logged->reader);
    if (logged->ops == 0)
        add_gap(gaps, (struct data_gap){logged->last_id < 0 ? GAP_NO_OPS : GAP_NO_COMMON_TEST,
                                        .logged = logged});
    if (run_cut_short(run))
        add_gap(gaps, (struct data_gap){GAP_CUT_SHORT, .logged = logged});
    if (logged->first_lost != NO_OP)
        add_gap(gaps, (struct data_gap){GAP_MISSING_OP, .logged = logged});
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        if (loss_takes_data(loss))
            add_gap(gaps, (struct data_gap){GAP_LOSS, logged, .loss = loss});
    }
}

/* Runs that agree up to a crash or a hang say nothing of what would have followed. */
static void list_incidents(const struct loaded_run *logged, GArray *gaps)
{
    for (guint i = 0; i < logged->troubled->len; i++) {
        const struct op_header *op = &g_array_index(logged->troubled, struct op_header, i);
        if (op->status == OP_CRASHED || log_reader_snapshots(logged->reader, op->id))
            add_gap(gaps, (struct data_gap){op->status == OP_CRASHED ? GAP_CRASH : GAP_HANG, logged,
                                            .op = op});
    }
    const GPtrArray *strays = log_reader_snapshots(logged->reader, NO_OP);
    if (strays)
        add_gap(gaps, (struct data_gap){GAP_STRAY_CRASH, logged, .crash = strays->pdata[0]});
}

GArray *data_gaps_find(struct loaded_run *const runs[RUNS], const struct judgement *judgement)
{
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(struct data_gap));
    for (int run = A; run < RUNS; run++) {
        list_losses(runs[run], gaps);
        list_incidents(runs[run], gaps);
    }
    if (judgement->lacking)
        add_gap(gaps, (struct data_gap){GAP_NO_VALUES, .ops = judgement->lacking});
    if (judgement->unshown)
        add_gap(gaps, (struct data_gap){GAP_ONLY_SUMMARIES, .ops = judgement->unshown});
    return gaps;
}
