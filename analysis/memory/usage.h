/* How much off-heap memory a process had live, and who held it at the peak and at the end. */
#pragma once

#include "store/read/reader_memory.h"

enum moment_of_memory { AT_PEAK, AT_END, MEMORY_MOMENTS };

/* The allocations of one kind from one line of the user's, or on one thread. */
struct holding {
    struct allocation first;
    int64_t count, last_op;
    int64_t bytes[MEMORY_MOMENTS];
    /* Those at the end that a garbage collection has passed over, or that are never freed: */
    int64_t survived_bytes, survivors;
    struct allocation first_survivor, last_survivor;
};

/* What is to be made of a holding's bytes at the end. */
enum fate {
    FATE_FREED,
    FATE_WAITING, /* no collection has had the chance to free them */
    FATE_HELD,    /* one has, but they do not grow with the run */
    FATE_LEAKED,
};

struct memory_point {
    int64_t at_ns, bytes[ALLOCATION_KINDS];
};

struct memory_usage {
    const struct process *process;
    int64_t at_ns[MEMORY_MOMENTS];
    int64_t bytes[MEMORY_MOMENTS][ALLOCATION_KINDS];
    int64_t resident[MEMORY_MOMENTS]; /* 0 if not known */
    int64_t collected_ns;      /* the last collection that had the time to free; or NO_TIME */
    int64_t limit_ns;          /* when JavaCPP first ran into its limit; or NO_TIME */
    int64_t first_op, last_op; /* of its first allocation, and of the last before that collection */
    int64_t final_op;          /* of its last allocation */
    GArray *lines, *threads;   /* of struct holding, the largest first */
    GArray *points;            /* of struct memory_point: at most a few thousand, with each peak */
    GArray *samples;           /* of struct memory_sample */
};

/* Of struct memory_usage, for each process that has allocations. */
GPtrArray *memory_usages(struct log_reader *reader);

int64_t memory_total(const int64_t bytes[ALLOCATION_KINDS]);
bool allocation_is_live_at(const struct allocation *allocation, int64_t at_ns);
enum fate holding_fate(const struct memory_usage *usage, const struct holding *line);
