/* Comparing two runs. Nothing here prints. */
#pragma once

#include "analysis/compare/accept.h"
#include "analysis/compare/data_gap.h"
#include "analysis/compare/iterations.h"
#include "analysis/judge/judge.h"

enum verdict {
    VERDICT_IDENTICAL,
    VERDICT_NOISE,
    VERDICT_ACCEPTED,
    VERDICT_DRIFT,
    VERDICT_DIFFERENT,
    VERDICT_INCOMPLETE,
    VERDICTS,
};

struct comparison {
    struct trace *traces[RUNS];
    struct tolerance tolerance;
    enum verdict verdict;
    struct judgement judgement;
    const struct cause *first_cause; /* that is not accepted, or NULL */
    /* Its finding; and if that is a failure or an exit, the first cause that led to it. Or none. */
    struct finding cause, lead;
    struct accept_file *accept_file; /* or NULL */
    int64_t accepted;                /* causes */
    bool ends_in_nan[RUNS];

    struct alignment *alignment;
    struct passes *passes[RUNS];
    GArray *restructurings;     /* of struct restructuring */
    GArray *gaps;               /* of struct data_gap */
    const char *caveat;         /* what the verdict must be read with, or NULL */
    GArray *times, *line_times; /* of struct time_row, by op and by line */
    GArray *changes;            /* of struct change */
};

struct comparison *comparison_new(char *const paths[RUNS], const struct tolerance *tolerance,
                                  GError **error);
/* Fails once `goes_on` says no. Any thread may ask it. */
struct comparison *comparison_new_watched(char *const paths[RUNS],
                                          const struct tolerance *tolerance,
                                          bool (*goes_on)(void *), GError **error);
/* Takes the file, which may be NULL, and decides again. */
void comparison_accept(struct comparison *comparison, struct accept_file *file);
void comparison_free(struct comparison *comparison);
typedef struct comparison Comparison;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

const char *verdict_name(enum verdict verdict);
