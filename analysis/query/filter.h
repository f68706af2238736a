/* Choosing ops by what they are and where they ran. */
#pragma once

#include "store/read/scan.h"

/* Lines of a file, which goes by its name, by the end of its path, or by a class in it. */
struct line_range {
    char *file;
    int64_t first, last;
};

/* "Demo.java", "Demo.java:12", "app/Demo.java:10-20", "app.Demo:10-". */
bool line_range_parse(const char *text, struct line_range *line_range, GError **error);
void line_range_clear(struct line_range *line_range);
typedef struct line_range LineRange;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineRange, line_range_clear)
bool line_range_holds(const struct line_range *line_range, const struct frame *frame);

struct iteration_range {
    int64_t first, last;
};

/* An op must match one entry of every list that is not NULL. */
struct filter {
    char *const *names;    /* globs */
    char *const *classes;  /* of any frame: a class, a package, or a glob of either */
    char *const *excluded; /* the same, of no frame */
    GArray *line_ranges;   /* of struct line_range, of any frame */
    char *const *threads;  /* globs of names, or tids */
    char *const *pids, *const *hosts, *const *executors, *const *applications; /* globs */
    char *const *statuses;
    char *const *layers;                    /* globs of names, or indexes */
    char *const *phases, *const *variables; /* globs */
    char *const *tests; /* globs of names, with or without their packages and classes */
    GArray *iterations; /* of struct iteration_range */
    /* Both of one array. A shape is like "[3,*]", with no spaces. */
    char *const *dtypes;
    char **shapes;
    int64_t shortest_ns, longest_ns; /* an op that did not end counts as endless */
    int64_t first, last;
    GHashTable *owner; /* of the borrowed lists, to keep them alive; or NULL */
};

#define FILTER_ALL ((struct filter){.longest_ns = INT64_MAX, .last = INT64_MAX})

/* Frees `line_ranges`, `shapes` and `iterations`. The other lists are only borrowed. */
void filter_clear(struct filter *filter);
typedef struct filter Filter;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

/* Takes over the range. */
void filter_add_line_range(struct filter *filter, const struct line_range *line_range);

/* These look only at the layers, phases, variables, tests and iterations; and at types and shapes.
 */
bool filter_passes_scope(const struct filter *filter, const struct op *op);
bool filter_passes_layout(const struct filter *filter, const struct layout *layout);

/* Tests ops one by one, and remembers what it has found of the parts that they share. */
struct filter_matcher;
/* The filter and the ops' reader must outlive it. */
struct filter_matcher *filter_matcher_new(const struct filter *filter);
void filter_matcher_free(struct filter_matcher *matcher);
typedef struct filter_matcher FilterMatcher;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FilterMatcher, filter_matcher_free)
bool filter_matcher_passes(struct filter_matcher *matcher, const struct op *op);

/* Visits the ops that pass, in order. */
void filter_ops(const struct filter *filter, struct log_reader *reader, op_header_visitor *visit,
                void *data);
