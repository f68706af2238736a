/* Comparing two runs. The result points into the traces, and nothing here prints. */
#pragma once

#include "analysis/judge.h"

enum verdict {
    VERDICT_IDENTICAL,
    VERDICT_NOISE,
    VERDICT_DRIFT,
    VERDICT_DIFFERENT,
    VERDICT_INCOMPLETE,
    VERDICTS,
};

struct comparison {
    struct trace *traces[RUNS];
    struct tolerance tolerance;
    enum verdict verdict;
    /* Each has the kind FINDING_NONE where there is none. */
    struct finding cause, first_bits, first_structure, jump;

    int64_t pairs;
    double worst_error; /* relative, of any output that was judged */
    bool estimated;     /* some arrays were compared by their summaries */
    GPtrArray *gaps;    /* sentences that say what could not be compared */
    GArray *times;      /* of struct op_time */
    GArray *changes;    /* of struct change */
};

struct comparison *comparison_new(struct trace *const traces[RUNS],
                                  const struct tolerance *tolerance, GError **error);
void comparison_free(struct comparison *comparison);
typedef struct comparison Comparison;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

const char *verdict_name(enum verdict verdict);
