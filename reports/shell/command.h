/* A command of the shell: what it takes, and what it is handed when it runs. */
#pragma once

#include "reports/common/options.h"
#include "reports/shell/session.h"

struct request {
    const struct command *command;
    struct session *session;
    struct log *log;           /* the current one; NULL unless the command reads it */
    struct log_reader *reader; /* of that log as it is now, for this command alone */
    int64_t stopped_op;        /* in that log, at a breakpoint; or NO_OP */
    char **operands;
    bool json;
    int exit_status; /* for a command to set, if it succeeds and has a verdict */
    GHashTable *given;
};

struct command {
    const char *name;
    const char *operands, *summary;
    const char *details, *examples; /* lines, each ending in a newline */
    /* Each list ends with {0}. Every command also takes --json and --help. */
    const struct option *options, *more_options;
    enum topic topic;         /* of its operands */
    const char *const *words; /* fixed operands, such as "check"; or NULL */
    int most_operands;        /* -1 for any number */
    bool reads_log;
    bool reads_cache; /* the current log is an AOT cache, which has been read */
    bool verbatim;    /* its one operand is the rest of the line, quotes and all */
    /* Its operands are words for oplog-bpf. After the first of a command's, even --json is one. */
    enum { PASSES_NOTHING, PASSES_OPTIONS, PASSES_COMMAND } passes_on;
    /* Prints to standard output. The reader's errors are checked afterwards. */
    bool (*run)(struct request *request, GError **error);
};

bool request_flag(const struct request *request, const char *option);
/* Every value that an option was given, or only the last. NULL if it was not given. */
char *const *request_values(const struct request *request, const char *option);
const char *request_value(const struct request *request, const char *option);
/* A whole number from 0. Leaves *number alone if the option was not given. */
bool request_number(const struct request *request, const char *option, int64_t *number,
                    GError **error);

/* The op whose id is written in `text`, for the caller to free. */
struct op *request_op(const struct request *request, const char *text, GError **error);
