/*
 * The C functions through which Java runs ops, and where each takes what.
 *
 * Each has one row for each calling convention. A row's number is the cookie of its probe.
 */
#pragma once

#include "user/libnd4j/release.h"

struct entry {
    const char *name; /* interned */
    enum convention convention;
    struct entry_spec spec;
    unsigned bias_corrected; /* the position of that flag, or 0 */
};

/* Of struct entry. */
GArray *entries_new(void);
