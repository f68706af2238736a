/* Which NaNs and Infs are an op's own doing, for warnings and breakpoints alike. */
#pragma once

#include "store/model/op.h"

enum { NO_OUTPUT = -1 };

/* How a caller knows of the contents of arrays. */
struct finiteness_source {
    enum finiteness (*of)(const struct array *array, void *data);
    /* Whether a NaN or an Inf is known to be more than what the memory held before. May be NULL. */
    bool (*is_known)(const struct array *array, void *data);
    void *data;
};

/* The worst that an op reads or is told. What BLAS may not have read counts only if it `is_known`.
 */
enum finiteness finiteness_read(const struct op *op, const struct finiteness_source *source);

/* An input explains its like and what is less: a NaN out of Infs is new. */
bool finiteness_is_new(enum finiteness output, enum finiteness read);

/* The position of the first output with a new NaN or Inf, or NO_OUTPUT. */
int finiteness_first_new(const struct op *op, const struct finiteness_source *source);
