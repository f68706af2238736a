/* A recorded op with the values that it takes to run it again. */
#pragma once

#include "store/model/recent_values.h"
#include "store/read/reader.h"

/* Why an op is not replayed. */
enum skip {
    SKIP_NOTHING,
    SKIP_NO_VALUES,
    SKIP_PARTIAL,        /* some of its arguments or arrays are not in the log */
    SKIP_UNSEEN_NUMBERS, /* BLAS takes or returns them in registers */
    SKIP_UNKNOWN_CALL,   /* the log does not tell how it was called */
    SKIP_NO_OUTPUTS,     /* it never ended, so their shapes were not recorded */
    SKIP_TOO_LARGE,
    SKIP_NO_LIBRARY,       /* the one that ran it is not a published build, or is not here */
    SKIP_REPEATED_TROUBLE, /* others of its name have crashed or hung often enough */
    SKIPS,
};

struct specimen {
    const struct op *op;
    struct log_reader *reader;
    struct recent_values *recent; /* of that reader */
    bool is_blas;
    struct elements *inputs; /* with no data where the op needs none and the log has none */
    GPtrArray *memory;
};

enum { SPECIMEN_RECENT_BYTES = 128 << 20 };

/* From the op alone, without reading a value. */
enum skip specimen_check(const struct op *op);
/* The op must have passed that check. NULL if the log lacks a value that it needs. */
struct specimen *specimen_new(struct log_reader *reader, struct recent_values *recent,
                              const struct op *op);
void specimen_free(struct specimen *specimen);
typedef struct specimen Specimen;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Specimen, specimen_free)
