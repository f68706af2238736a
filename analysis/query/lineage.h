/*
 * The data flow from or to one op, found in one sweep away from it and without loading the log.
 * Nearer ops are found first, and the sweep ends once nothing that it follows can go further.
 */
#pragma once

#include "store/reader.h"

enum direction { DOWNSTREAM, UPSTREAM };

/* An output of the earlier op is, or is part of, or holds, an input of the later. */
struct link {
    int64_t near, far; /* ops, as seen from where the sweep began */
    unsigned output, input;
};

struct lineage {
    GArray *links; /* of struct link, in the order of the sweep */
    bool cut;      /* there are more ops than were asked for */
};

struct reach {
    enum direction direction;
    int64_t levels, ops;      /* how many steps to go, and how many ops to find */
    const struct array *only; /* of the op's own arrays, or NULL to follow all */
    bool through_changes;     /* follow memory even where Java has changed some of its values */
};

struct lineage lineage_trace(struct log_reader *reader, const struct op *op,
                             const struct reach *reach);

void lineage_clear(struct lineage *lineage);
typedef struct lineage Lineage;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lineage, lineage_clear)
