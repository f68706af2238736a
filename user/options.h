/* The command line of oplog-bpf. */
#pragma once

#include "base/error.h"
#include "store/model/run.h"

#include <stdint.h>
#include <sys/types.h>

enum values { VALUES_FULL, VALUES_SUMMARY, VALUES_NONE, VALUES_LEVELS };

struct options {
    GStrv argv;    /* all of it, as typed */
    GStrv command; /* NULL when attaching */
    pid_t pid;
    char *log;
    enum values values;
    int64_t budget;
    enum keep keep;
    int64_t every;  /* 0 for all ops */
    GStrv op_globs; /* NULL for every op */
    int64_t first_op, last_op;
    GStrv call_globs; /* NULL for no tracing */
    int64_t most_calls;
    int64_t duration_ns, hang_after_ns; /* 0 for no limit */
    GStrv sources;                      /* NULL for none */
    GStrv skipped_prefixes;
    GStrv packages; /* the user's own; NULL if none are named */
    gboolean memory, keep_command, perf_map, no_scopes, classic_uprobes, check, dry_run;
    char *shell;   /* the socket of the shell that started it, or NULL */
    char *control; /* set only in a recorder that sudo started: the socket to call back */
};

bool options_parse(struct options *options, char **argv, GError **error);
void options_clear(struct options *options);
typedef struct options Options;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

const char *values_name(enum values values);
const char *keep_name(enum keep keep);
