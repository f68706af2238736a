/* Which ops one run may have and the other lack, with no counterpart for their results. */
#pragma once

#include "analysis/align/alignment.h"

enum exemption {
    EXEMPT_NOT,
    EXEMPT_COPY,        /* its result is one of its inputs, in a new array or left where it was */
    EXEMPT_FILL,        /* it is the first to write a new array */
    EXEMPT_BOOKKEEPING, /* a size, a shape or a check that a library works out for itself */
};

enum exemption exemption_of(const struct alignment *alignment, const struct op *op);

/* Whether its stack shows that it writes a new array, as in a dup(). */
bool exemption_makes_array(const struct op *op);

/* The position of an input whose values an op gives back, or -1. */
int exemption_copied_input(const struct op *op);

/* Whether the runs are of two releases, and a library asked for the op rather than the user. */
bool exemption_is_library_work(const struct alignment *alignment, const struct op *op);
/* Whether it is library work whose result serves only as a shape, as a loss does for its gradient.
 */
bool exemption_lends_shape(const struct alignment *alignment, int run, const struct op *op);
