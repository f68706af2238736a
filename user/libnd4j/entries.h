/*
 * The C functions through which Java runs ops, and where each takes what.
 *
 * A function of libnd4j has a row for each calling convention. A probe's cookie numbers its row.
 */
#pragma once

#include "user/libnd4j/release.h"

enum { MAX_ENTRY_SCALARS = 8 };

/* An argument that is passed by value. */
struct scalar_spec {
    const char *name;
    unsigned position;
    const char *dtype;
};

struct entry {
    const char *name; /* interned */
    enum convention convention;
    struct entry_spec spec;
    struct scalar_spec scalars[MAX_ENTRY_SCALARS];
    bool optional; /* not every release has it */
};

/* Of struct entry. */
GArray *entries_new(void);

/* For entries_new(): the functions that are ops in themselves, in libnd4j and in BLAS. */
void entries_add_plain(GArray *entries, enum convention convention);
void entries_add_blas(GArray *entries);
