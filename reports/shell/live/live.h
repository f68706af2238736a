/* A recording that the shell has started, and the breakpoints that it sets in one. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

enum break_kind { BREAK_LINE, BREAK_OP, BREAK_NONFINITE, BREAK_LAYER };

const char *break_kind_name(enum break_kind kind);

struct breakpoint {
    int number;
    enum break_kind kind;
    char *subject;   /* "Demo.java:12", a glob of op names or layers, or "" */
    char *condition; /* filters on the op's scope, such as "--iteration 4"; or "" */
    bool is_enabled;
    int64_t hits;         /* in the latest recording */
    int64_t ignored_hits; /* it stops only at later ones */
};

struct live_stop {
    int64_t number; /* 0 while nothing is stopped */
    int64_t op;
    int breakpoint; /* 0 after a step */
    int64_t others; /* threads whose stops wait their turn */
    char *made;     /* after an op that made a NaN or an Inf: how. NULL before an op */
};

struct live {
    GArray *breakpoints; /* of struct breakpoint */
    int last_breakpoint;

    int socket; /* -1 while there is no recording */
    pid_t client;
    bool is_launch;
    char *log; /* once it is recording, and until the next starts */
    int64_t serial;
    struct live_stop stop;
    int64_t seen_stop; /* the number of the latest that the user was shown */
};

struct live *live_new(void);
/* Detaches. */
void live_free(struct live *live);

bool live_is_on(const struct live *live);
struct breakpoint *live_breakpoint(const struct live *live, int number);

/*
 * Runs oplog-bpf with these words, and waits until it records; or until it has done what else they
 * ask, which leaves no `log`. The program's output may go aside.
 */
bool live_start(struct live *live, char *const *words, bool is_launch, bool output_aside,
                GError **error);

enum live_order {
    LIVE_NOTHING,
    LIVE_CONTINUE,
    LIVE_STEP, /* to the stopped thread's next op, or to any thread's if none is stopped */
};

/* Sends the breakpoints, and takes the recorder's answer. The recording may turn out to be over. */
void live_tell(struct live *live, enum live_order order);
/* Waits for a stop or for the end. False at an interrupt. */
bool live_await(struct live *live);
/* Waits for the end alone. False at an interrupt, or when the patience is spent. */
bool live_await_end(struct live *live, gint64 patience_us);
/* Lets the program go, and waits until the log is closed. */
void live_detach(struct live *live);
