/* Something that could not be compared, because a log lacks it. */
#pragma once

#include "analysis/judge/judge.h"

enum data_gap_kind {
    GAP_NO_OPS,
    GAP_NO_COMMON_TEST,
    GAP_CUT_SHORT,
    GAP_MISSING_OP,     /* the run's `first_lost` */
    GAP_LOSS,           /* `loss` */
    GAP_CRASH,          /* `op` */
    GAP_HANG,           /* `op` */
    GAP_STRAY_CRASH,    /* `crash` */
    GAP_NO_VALUES,      /* `ops` */
    GAP_ONLY_SUMMARIES, /* `ops` */
};

struct data_gap {
    enum data_gap_kind kind;
    const struct loaded_run *logged; /* NULL if it is of both runs */
    union {
        const struct loss *loss;
        const struct op_header *op;
        const struct snapshot *crash;
        int64_t ops;
    };
};

/* Of struct data_gap. */
GArray *data_gaps_find(struct loaded_run *const runs[RUNS], const struct judgement *judgement);
