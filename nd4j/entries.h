/*
 * The C functions through which Java runs ops, and where each takes what.
 *
 * A function of libnd4j has a row for each calling convention. A probe's cookie numbers its row.
 */
#pragma once

#include "bpf/events.h"
#include "nd4j/releases.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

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
    unsigned
        sub_arrays; /* the position of the first description of sub-arrays; 0 if it takes none */
    bool optional;  /* not every release has it */
    bool has_unseen_arguments; /* such as floats, which travel in registers that no probe sees */
};

/* Of struct entry. */
GArray *entries_new(void);
/* By its interned name. A routine of BLAS is found with any convention. NULL if there is none. */
const struct entry *entries_find(const GArray *entries, const char *name,
                                 enum convention convention);
/* "i", "extra" and so on: what a log calls the argument of that use. NULL if it is no argument. */
const char *entries_argument_name(unsigned use);

/* For entries_new(): the functions that are ops in themselves, in libnd4j and in BLAS. */
void entries_add_plain(GArray *entries, enum convention convention);
void entries_add_blas(GArray *entries);
