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

/* An op must match one entry of every list that is not NULL. */
struct filter {
    char *const *names;    /* globs */
    char *const *classes;  /* of any frame: a class, a package, or a glob of either */
    char *const *excluded; /* the same, of no frame */
    GArray *line_ranges;   /* of struct line_range, of any frame */
    char *const *threads;  /* globs of names, or tids */
    char *const *pids, *const *hosts, *const *executors, *const *applications; /* globs */
    char *const *statuses;
    /* Both of one array. A shape is like "[3,*]", with no spaces. */
    char *const *dtypes;
    char **shapes;
    int64_t shortest_ns, longest_ns; /* an op that did not end counts as endless */
    int64_t first, last;
};

#define FILTER_ALL ((struct filter){.longest_ns = INT64_MAX, .last = INT64_MAX})

/* Frees `places` and `shapes`. The other lists are only borrowed. */
void filter_clear(struct filter *filter);
typedef struct filter Filter;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

/* Visits the ops that pass, in order. */
void filter_ops(const struct filter *filter, struct log_reader *reader, op_header_visitor *visit,
                void *data);
