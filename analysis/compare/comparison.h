/* Comparing two runs. Nothing here prints. */
#pragma once

#include "analysis/compare/accept.h"
#include "analysis/compare/data_gap.h"
#include "analysis/compare/overview.h"
#include "analysis/compare/passes.h"
#include "analysis/compare/times.h"
#include "analysis/judge/judge.h"
#include "analysis/memory/peaks.h"
#include "analysis/query/filter.h"

enum verdict {
    VERDICT_IDENTICAL,
    VERDICT_NOISE,
    VERDICT_ACCEPTED,
    VERDICT_DRIFT,
    VERDICT_DIFFERENT,
    VERDICT_INCOMPLETE,
    VERDICT_ADDED, /* these two only of a test */
    VERDICT_REMOVED,
    VERDICTS,
};

/* A test that either run has. */
struct test_result {
    const char *name;
    int64_t repetition;
    enum verdict verdict;
    struct part_judgement judgement; /* with no list of causes unless both runs have it */
};

/* The ops of a run to compare. Both are NULL for all. */
struct selection {
    const struct filter *filter;
    const char *text; /* as the user wrote it */
};

struct comparison_options {
    struct tolerance tolerance;
    struct selection only[RUNS];
    struct verifier *verifier; /* or NULL */
    guint most_rows;           /* of the overview: an even number */
    guint window;              /* how many ops of each run are aligned at once; 0 for the default */
    bool (*goes_on)(void *); /* NULL, or the comparison fails at its first no. Any thread may ask */
    void (*shows_progress)(double share); /* or NULL. It is last given 1 */
};

struct comparison {
    struct loaded_run *runs[RUNS];
    const char *only[RUNS]; /* the texts of its selections; interned */
    struct tolerance tolerance;
    bool has_verifier;
    enum verdict verdict;
    struct judgement judgement;
    const struct cause *first_cause; /* that is not accepted, or NULL */
    /* Its finding; and if that is a failure or an exit, the first cause that led to it. Or none. */
    struct finding cause, lead;
    struct accept_file *accept_file; /* or NULL */
    int64_t accepted;                /* causes */
    bool ends_in_nan[RUNS];

    GArray *tests; /* of struct test_result; empty unless both logs have tests */
    bool has_reordered_tests;
    struct overview *overview;
    struct passes *passes[RUNS];
    GArray *gaps;                  /* of struct data_gap */
    const char *caveat;            /* what the verdict must be read with, or NULL */
    GArray *times[TIME_GROUPINGS]; /* of struct time_row */
    GArray *between;               /* the same; empty unless both logs have such times */
    GArray *peaks;                 /* of struct peak_row */
    GArray *changes;               /* of struct change */
};

struct comparison *comparison_new(char *const paths[RUNS], const struct comparison_options *options,
                                  GError **error);
/* Takes the file, which may be NULL, and decides again. */
void comparison_accept(struct comparison *comparison, struct accept_file *file);
int64_t comparison_count_tests(const struct comparison *comparison, enum verdict verdict);
void comparison_free(struct comparison *comparison);
typedef struct comparison Comparison;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

const char *verdict_name(enum verdict verdict);
