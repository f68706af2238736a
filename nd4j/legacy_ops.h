/* libnd4j's legacy ops, which Java calls by family and number. */
#pragma once

#include <stdbool.h>

enum family {
    FAMILY_BROADCAST,
    FAMILY_BROADCAST_BOOL,
    FAMILY_INDEX_REDUCE,
    FAMILY_PAIRWISE_BOOL,
    FAMILY_PAIRWISE_TRANSFORM,
    FAMILY_RANDOM,
    FAMILY_REDUCE3,
    FAMILY_REDUCE_BOOL,
    FAMILY_REDUCE_FLOAT,
    FAMILY_REDUCE_LONG,
    FAMILY_REDUCE_SAME,
    FAMILY_SCALAR,
    FAMILY_SCALAR_BOOL,
    FAMILY_SUMMARY_STATS,
    FAMILY_TRANSFORM_ANY,
    FAMILY_TRANSFORM_BOOL,
    FAMILY_TRANSFORM_FLOAT,
    FAMILY_TRANSFORM_SAME,
    FAMILY_TRANSFORM_STRICT,
    FAMILIES,
};

struct legacy_op {
    const char *name; /* NULL if the number is unused */
    unsigned extras;
    bool is_since_beta7; /* beta6 ignores its number, and reports no error */
};

struct legacy_family {
    const char *name;
    const struct legacy_op *ops;
    unsigned count;
    bool extras_like_x; /* extraParams have x's type, and not z's */
};

extern const struct legacy_family legacy_families[FAMILIES];

enum { NO_LEGACY_OP = -1 };

/* From the name that a log has, which is unique in its family: "tanh", or "scalar#77". */
int legacy_op_number(enum family family, const char *name);
