#include "analysis/ops/finiteness.h"

#include "analysis/ops/semantics.h"

#include <math.h>

/* Such as the -Infinity that masked pooling has an op write. */
static bool has_infinite_argument(const struct op *op)
{
    for (guint i = 0; op->arguments && i < op->arguments->len; i++) {
        struct elements numbers =
            argument_elements(&g_array_index(op->arguments, struct argument, i));
        for (size_t each = 0; numbers.dtype->kind == DTYPE_FLOAT && each < numbers.length; each++)
            if (isinf(elements_number(&numbers, each)))
                return true;
    }
    return false;
}

enum finiteness finiteness_read(const struct op *op, const struct finiteness_source *source)
{
    enum finiteness worst = has_infinite_argument(op) ? HAS_INF : ALL_FINITE;
    for (unsigned i = 0; i < op->counts[INPUTS] && worst != HAS_NAN; i++) {
        const struct array *input = &op->arrays[INPUTS][i];
        enum reading reading = semantics_reading(op, i);
        if (reading == READS ||
            (reading != IGNORES && source->is_known && source->is_known(input, source->data))) {
            enum finiteness found = source->of(input, source->data);
            worst = MAX(worst, found);
        }
    }
    return worst;
}

bool finiteness_is_new(enum finiteness output, enum finiteness read)
{
    return output > read;
}

int finiteness_first_new(const struct op *op, const struct finiteness_source *source)
{
    for (unsigned i = 0; i < op->counts[OUTPUTS] && semantics_writes(op); i++) {
        enum finiteness output = source->of(&op->arrays[OUTPUTS][i], source->data);
        if (output != ALL_FINITE && finiteness_is_new(output, finiteness_read(op, source)))
            return (int)i;
    }
    return NO_OUTPUT;
}
