/* Comparing two runs. Nothing here prints. */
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
    struct finding lead; /* where the cause is a failure: an earlier op that behaves differently */

    struct alignment *alignment;
    GArray *restructurings; /* of struct restructuring */
    int64_t pairs;
    double worst_error; /* relative, of any array: the least rtol that would let them all pass */
    bool estimated;     /* some arrays were compared by their summaries */
    GPtrArray *gaps;    /* sentences that say what could not be compared */
    const char *caveat; /* what the verdict must be read with, or NULL */
    GArray *times, *line_times; /* of struct time_row, by op and by line */
    GArray *changes;            /* of struct change */
};

struct comparison *comparison_new(char *const paths[RUNS], const struct tolerance *tolerance,
                                  GError **error);
/* Fails once `goes_on` says no. Any thread may ask it. */
struct comparison *comparison_new_watched(char *const paths[RUNS],
                                          const struct tolerance *tolerance,
                                          bool (*goes_on)(void *), GError **error);
void comparison_free(struct comparison *comparison);
typedef struct comparison Comparison;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

const char *verdict_name(enum verdict verdict);
