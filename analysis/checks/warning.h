/* What the checks find, as data. reports/common/warning_text.h puts it into words. */
#pragma once

#include "analysis/training/models.h"
#include "store/model/allocation.h"

enum warning_kind {
    WARNING_NONFINITE,
    WARNING_BOUNDS,
    WARNING_FAILURE,
    WARNING_CRASH,
    WARNING_HANG,
    WARNING_LOST,
    WARNING_DIVERGING,
    WARNING_VANISHING,
    WARNING_DEAD,
    WARNING_SATURATED,
    WARNING_LABELS,
    WARNING_CONSTANT,
    WARNING_LEAK,
    WARNING_STALE,
    WARNING_RACE,
    WARNING_KINDS,
};

extern const char *const warning_kind_names[WARNING_KINDS + 1]; /* ends with NULL */
const char *warning_kind_name(enum warning_kind kind);

enum trouble {
    TROUBLE_CUT_SHORT,   /* the log may end before the run did */
    TROUBLE_LOSS,        /* `index` is among the run's losses */
    TROUBLE_ENDING,      /* the op failed or crashed */
    TROUBLE_STRAY_CRASH, /* `index` is among the snapshots of no op */
    TROUBLE_HANG,
    TROUBLE_VIEW,      /* `overrun` */
    TROUBLE_INDEX,     /* `bad_index` */
    TROUBLE_MADE,      /* `origin`, in an output */
    TROUBLE_RECEIVED,  /* `origin`, in an input */
    TROUBLE_GROWTH,    /* `growth` */
    TROUBLE_SHRINKING, /* `shrinking` */
    TROUBLE_ZEROS,
    TROUBLE_ENDS,   /* `network_input` */
    TROUBLE_MISFIT, /* `misfit` */
    TROUBLE_LONE_AXIS,
    TROUBLE_REFERENCES, /* `references` */
    TROUBLE_SURVIVORS,  /* `survivors` */
    TROUBLE_STALE,      /* `staleness` */
    TROUBLE_CONFLICT,   /* `conflict`; the op is the one that writes */
};

/* A view that leaves its buffer. */
struct overrun {
    enum side side;
    unsigned position;
    int64_t element; /* the furthest, counted from the buffer's start */
};

/* The first of an op's indexes that is out of range. */
struct bad_index {
    int input;           /* that holds it, or -1 for the arguments */
    int axis;            /* -1 if it counts sub-arrays */
    int64_t size;        /* of that axis */
    size_t wrong, count; /* of the indexes; 0 if only a summary shows it */
    size_t element;      /* among them */
    const struct dtype *dtype;
    uint8_t value[sizeof(uint64_t)];
    double extreme; /* the summary's, in place of those three */
};

/* A copy of a part, as from getDouble(), cannot be followed. */
enum sender { SENDER_JAVA, SENDER_JAVA_OR_COPY, SENDER_JAVA_OR_UNSEEN_OP };

/* Where a NaN or an Inf starts. */
struct nonfinite_origin {
    unsigned position;
    int64_t element;    /* the first, or NOWHERE without values */
    enum sender sender; /* of an input */
};

enum growing { GROWING_LOSS, GROWING_GRADIENT, GROWING_WEIGHTS, GROWINGS };

struct growth {
    enum growing what;
    int64_t since, steps; /* the first is an iteration */
    double from, to;
};

/* The norms of the gradients of the last layer, and of the first. */
struct shrinking {
    int64_t from_op, layers;
    double from, to;
};

struct network_input {
    bool is_known;
    double min, max;
};

struct misfit {
    struct labels labels;
    double min, max, row_sum; /* the last is 1 unless it is at fault */
};

/* Here and below, a stack goes by its id, or 0. */
struct survivors {
    enum allocation_kind kind;
    int64_t stack, count, bytes;
};

struct staleness {
    enum side side;
    unsigned position;
    bool is_reused;
    int64_t made, ended;
    bool is_copy;
};

struct conflict {
    int64_t other_op;
    unsigned written; /* the position of the output */
    enum side side;   /* these two of the other op's array */
    unsigned position;
};

/* It points into no reader, and so can outlive the one that found it. */
struct warning {
    enum warning_kind kind;
    enum trouble trouble;
    int64_t op;      /* or NO_OP */
    int64_t repeats; /* later ops, of that name and stack, with the same trouble */
    union {
        guint index;
        struct overrun overrun;
        struct bad_index bad_index;
        struct nonfinite_origin origin;
        struct growth growth;
        struct shrinking shrinking;
        struct network_input network_input;
        struct misfit misfit;
        struct references references;
        struct survivors survivors;
        struct staleness staleness;
        struct conflict conflict;
    };
};

struct warnings {
    GArray *found; /* of struct warning: losses, and then the rest in the order of the ops */
    /* What the log holds too little to check: */
    int64_t without_values;  /* ops, for indexes */
    int64_t without_summary; /* arrays, for NaN and Inf */
    int64_t without_length;  /* arrays, against their buffers */
    bool ran_out;            /* of time, before every array was checked */
    bool unfinished;         /* some op is; that is no warning, since a run may end at any time */
};
