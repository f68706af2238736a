/* What is wrong in one run, as far as its log shows. */
#pragma once

#include "store/read/scan.h"

enum warning_kind {
    WARNING_NONFINITE,
    WARNING_BOUNDS,
    WARNING_FAILURE,
    WARNING_CRASH,
    WARNING_HANG,
    WARNING_LOST,
    WARNING_KINDS,
};

extern const char *const warning_kind_names[WARNING_KINDS + 1]; /* ends with NULL */
const char *warning_kind_name(enum warning_kind kind);

/* It points into no reader, and so can outlive the one that found it. */
struct warning {
    enum warning_kind kind;
    int64_t op;  /* or NO_OP */
    char *where; /* the op's op_header_text(), or NULL */
    char *message;
    int64_t repeats; /* later ops, of that name and stack, with the same trouble */
};

/* All of that but the kind, as one line. */
char *warning_text(const struct warning *warning);

struct warnings {
    GArray *found;        /* of struct warning: losses, and then the rest in the order of the ops */
    GPtrArray *unchecked; /* sentences that say what the log holds too little to check */
    bool ran_out;         /* of time, before every array was checked */
    bool unfinished;      /* some op is; that is no warning, since a run may end at any time */
};

/* Ops that failed or crashed, and losses, are always found. Arrays get `time_ns`, or 0 for any. */
struct warnings warnings_find(struct log_reader *reader, int64_t time_ns);

void warnings_clear(struct warnings *warnings);
typedef struct warnings Warnings;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Warnings, warnings_clear)
