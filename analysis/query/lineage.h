/*
 * The data flow from or to one op, found by sweeping away from it and without loading the log. This
 * only chooses which ops to read: analysis/ops/dataflow.h says what flows between them.
 */
#pragma once

#include "store/read/reader.h"

/* How many ops away a copy that Java made is looked for. */
enum { COPY_REACH = 10000 };

enum direction { DOWNSTREAM, UPSTREAM };

/* An output of the earlier op is, or is part of, or holds, an input of the later. */
struct link {
    int64_t near, far; /* ops, as seen from where the sweep began */
    unsigned output, input;
    bool is_copy; /* that Java made */
};

struct lineage {
    GArray *links; /* of struct link; each after one that leads to its `near` op */
    bool cut;      /* there are more ops than were asked for */
};

struct reach {
    enum direction direction;
    int64_t levels, ops; /* how many steps to go, and how many ops to find */
};

struct lineage lineage_follow(struct log_reader *reader, const struct op *op,
                              const struct reach *reach);

void lineage_clear(struct lineage *lineage);
typedef struct lineage Lineage;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lineage, lineage_clear)
