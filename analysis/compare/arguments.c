#include "analysis/compare/arguments.h"

#include "analysis/compare/distance.h"
#include "analysis/ops/semantics.h"

#include <string.h>

static const char rng[] = "rng";

struct elements arguments_named(const struct op *op, const char *name)
{
    struct elements elements = {dtype_named("int64")};
    if (strcmp(name, rng) == 0 && reads_rng(op))
        return (struct elements){elements.dtype, G_N_ELEMENTS(op->rng), (const uint8_t *)op->rng,
                                 sizeof op->rng};
    op_argument(op, name, &elements);
    return elements;
}

static bool differs(const struct op *const ops[RUNS], const char *name, size_t *index)
{
    const struct elements lists[RUNS] = {arguments_named(ops[A], name),
                                         arguments_named(ops[B], name)};
    size_t shared = MIN(lists[A].length, lists[B].length);
    for (*index = 0; *index < shared; ++*index)
        if (distance_at(lists, *index) > 0)
            return true;
    return lists[A].length != lists[B].length;
}

const char *arguments_first_difference(const struct op *const ops[RUNS], size_t *index)
{
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; ops[run]->arguments && i < ops[run]->arguments->len; i++) {
            const char *name = g_array_index(ops[run]->arguments, struct argument, i).name;
            if (differs(ops, name, index))
                return name;
        }
    }
    return (reads_rng(ops[A]) || reads_rng(ops[B])) && differs(ops, rng, index) ? rng : NULL;
}

bool arguments_both_have(const struct op *const ops[RUNS], const char *name, size_t index)
{
    return index < arguments_named(ops[A], name).length &&
           index < arguments_named(ops[B], name).length;
}
