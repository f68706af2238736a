#include "analysis/compare/arguments.h"

#include "analysis/compare/distance.h"
#include "analysis/ops/semantics.h"

#include <string.h>

enum { MOST_PLACES = 32 };

static const char rng[] = "rng";

struct elements arguments_named(const struct op *op, const char *name)
{
    struct elements elements = {.dtype = dtype_named("int64")};
    if (strcmp(name, rng) == 0 && semantics_draws(op))
        return (struct elements){elements.dtype, G_N_ELEMENTS(op->rng), (const uint8_t *)op->rng,
                                 sizeof op->rng};
    op_argument(op, name, &elements);
    return elements;
}

/* In these lists each place means something else. The others, such as "dimensions", are one value.
 */
static bool is_positional(const char *list)
{
    return g_strv_contains((const char *const[]){"i", "t", "b", "d", "extra", NULL}, list);
}

/* Appends to `found`, or if there is none, stops at the first and sets *first. */
static bool compare_list(const struct op *const ops[RUNS], const char *name, GArray *found,
                         struct argument_place *first)
{
    const struct elements lists[RUNS] = {arguments_named(ops[A], name),
                                         arguments_named(ops[B], name)};
    size_t shared = MIN(lists[A].length, lists[B].length), count = 0;
    size_t most = found && is_positional(name) ? MOST_PLACES : 1;
    for (size_t i = 0; i < shared + (lists[A].length != lists[B].length) && count < most; i++) {
        if (i < shared && distance_at(lists, i) == 0)
            continue;
        *first = (struct argument_place){name, i};
        if (found)
            g_array_append_val(found, *first);
        count++;
    }
    return count && !found;
}

static bool compare(const struct op *const ops[RUNS], GArray *found, struct argument_place *first)
{
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; ops[run]->arguments && i < ops[run]->arguments->len; i++) {
            const char *name = g_array_index(ops[run]->arguments, struct argument, i).name;
            struct elements seen;
            if ((run == A || !op_argument(ops[A], name, &seen)) &&
                compare_list(ops, name, found, first))
                return true;
        }
    }
    return (semantics_draws(ops[A]) || semantics_draws(ops[B])) &&
           compare_list(ops, rng, found, first);
}

const char *arguments_first_difference(const struct op *const ops[RUNS], size_t *index)
{
    struct argument_place first = {0};
    compare(ops, NULL, &first);
    *index = first.index;
    return first.list;
}

void arguments_differences(const struct op *const ops[RUNS], GArray *places)
{
    compare(ops, g_array_set_size(places, 0), &(struct argument_place){0});
}

bool arguments_both_have(const struct op *const ops[RUNS], const char *name, size_t index)
{
    return index < arguments_named(ops[A], name).length &&
           index < arguments_named(ops[B], name).length;
}
