#include "analysis/checks/origin.h"

#include "analysis/ops/broadcast.h"
#include "analysis/ops/semantics.h"
#include "base/cursor.h"

#include <float.h>
#include <math.h>

/* Arithmetic on finite numbers gives a NaN with only its first mantissa bit set. */
static bool is_litter(const struct elements *elements, size_t index)
{
    size_t size;
    const uint8_t *element = elements_at(elements, index, &size);
    struct cursor cursor = cursor_over(element, size);
    int digits = size == sizeof(float) ? FLT_MANT_DIG : DBL_MANT_DIG;
    return size >= sizeof(float) && (cursor_uint(&cursor, size) & ((1ULL << (digits - 2)) - 1));
}

/* *litter is the caller's wish that litter be passed over, and then whether there was no other. */
static int64_t find_first(struct log_reader *reader, const struct array *array, bool only_nan,
                          bool *litter)
{
    struct elements elements;
    g_autofree void *values = log_reader_values(reader, array, &elements);
    for (size_t i = 0; values && i < elements.length; i++) {
        double number = elements_number(&elements, i);
        if (isfinite(number) || (only_nan && !isnan(number)) ||
            (*litter && is_litter(&elements, i)))
            continue;
        *litter = false;
        return (int64_t)i;
    }
    *litter = *litter && values;
    return NOWHERE;
}

struct nonfinite_origin origin_received(struct log_reader *reader, const struct op *op,
                                        unsigned position, enum sender sender)
{
    int64_t element = find_first(reader, &op->arrays[INPUTS][position], false, &(bool){false});
    return (struct nonfinite_origin){position, element, sender};
}

static bool reads_inf(struct log_reader *reader, const struct op *op)
{
    struct content content;
    for (unsigned i = 0; i < op->counts[INPUTS]; i++)
        if (semantics_reading(op, i) == READS &&
            log_reader_content(reader, &op->arrays[INPUTS][i], &content) && content.summary.inf)
            return true;
    return false;
}

bool origin_made(struct log_reader *reader, const struct op *op, unsigned position,
                 struct nonfinite_origin *origin)
{
    bool litter = true;
    int64_t element =
        find_first(reader, &op->arrays[OUTPUTS][position], reads_inf(reader, op), &litter);
    *origin = (struct nonfinite_origin){.position = position, .element = element};
    return !litter;
}
