/* What a log says of the run as a whole. Its strings are interned, so nothing here is freed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The numbers are not stored; run_ending_name() is. */
enum ending {
    ENDING_NONE,     /* still being recorded, or the recorder was killed */
    ENDING_FINISHED, /* every process ended */
    ENDING_STOPPED,  /* the recording was stopped while a process ran on */
    ENDING_FAILED,   /* the recorder could not go on */
    ENDINGS,
};

const char *run_ending_name(enum ending ending);

enum { NO_EXIT_STATUS = -1, WHOLE_RUN = 0, NO_OP = -1 };

struct process {
    int64_t id;
    int64_t pid;
    const char *host, *command, *release;
    const char *jdk;                    /* NULL if unknown */
    const char *application, *executor; /* Spark's ids; NULL unless it is an executor */
};

struct thread {
    int64_t id;
    const struct process *process;
    int64_t tid;
    const char *name;
};

/* "executor 1 on node7", or "pid 4711 on node7". */
char *process_text(const struct process *process);

/* In a command line or a setting, what was left out because it may be a secret. */
#define MASK "***"

/* One line of the environment. */
struct setting {
    int64_t process; /* or WHOLE_RUN */
    const char *name, *value;
};

/* Only in a temporary log that stands for a folder of JSON: that folder. */
#define SETTING_IMPORTED_FROM "folder"

/* Only in a log whose budget did not hold all values. */
#define SETTING_BUDGET_SPENT "budget"
#define SETTING_EVERY "--every"
#define SETTING_MEMORY "--memory"

#define LOSS_OPS "ops"
#define LOSS_ARRAYS "arrays"
#define LOSS_STACKS "stacks"
#define LOSS_CALLS "calls"
#define LOSS_MEMORY "memory"
#define LOSS_PROCESS "process"

struct loss {
    const char *kind;
    const char *message;
    int64_t count;
    int64_t op; /* the first one affected, or NO_OP */
};

/* False if it leaves every op and array in the log. */
bool loss_takes_data(const struct loss *loss);
/* As one line. */
char *loss_text(const struct loss *loss);

/* Which values a budget keeps, if it cannot keep all. */
enum keep { KEEP_BOTH, KEEP_FIRST, KEEP_LAST, KEEPS };

/* The numbers are not stored; kept_reason_name() is. */
enum kept_reason {
    KEPT_START,
    KEPT_INF, /* this and the next four: they lead up to the first of its kind */
    KEPT_NAN,
    KEPT_FAILURE,
    KEPT_CRASH,
    KEPT_HANG,
    KEPT_END,
    KEPT_REASONS,
};

const char *kept_reason_name(enum kept_reason reason);

/* Ops that have all their values, in a log that does not have every op's. */
struct kept_ops {
    enum kept_reason reason;
    int64_t first_op, last_op;
};

struct run {
    int64_t started_ns;
    enum ending ending;
    bool is_live; /* a recorder was writing the log when it was opened */
    int exit_status;
    GPtrArray *processes; /* of struct process, by id */
    GArray *environment;  /* of struct setting */
    GArray *losses;       /* of struct loss */
    GArray *kept;         /* of struct kept_ops, in order */
};

/* Why the log may stop before the run did, or NULL if it does not. */
const char *run_cut_short(const struct run *run);

/* The first value of a setting, or NULL. */
const char *run_setting(const struct run *run, const char *name);
/* False if it was recorded without them. */
bool run_may_have_values(const struct run *run);
