#include "reports/analyzer/excess.h"

#include "analysis/compare/structure.h"
#include "analysis/ops/semantics.h"

struct search {
    struct loaded_run *const *runs;
    size_t count;
    const double *limits;
    struct excess *excesses;
};

static void note(const struct search *search, const struct finding *arrays, int64_t element,
                 double apart)
{
    for (size_t i = 0; i < search->count; i++)
        if (!search->excesses[i].arrays.kind && apart > search->limits[i])
            search->excesses[i] = (struct excess){*arrays, element};
}

/* False if the values are needed and were not kept. */
static bool search_arrays(const struct search *search, const struct finding *arrays)
{
    const struct array *a = finding_array(arrays, A), *b = finding_array(arrays, B);
    if (!a || !b || !structure_same_but_for_ones(a, b)) {
        note(search, arrays, OTHER_SHAPE, G_MAXDOUBLE);
        return true;
    }
    struct fingerprint storage[RUNS];
    const struct fingerprint *x = fingerprint_read(search->runs[A]->reader, a, &storage[A]);
    const struct fingerprint *y = fingerprint_read(search->runs[B]->reader, b, &storage[B]);
    if (a->missing == MISSING_ABSENT || (x && y && hash_equal(&x->hash, &y->hash)))
        return true;
    struct elements elements[RUNS];
    g_autofree void *first = log_reader_values(search->runs[A]->reader, a, &elements[A]);
    g_autofree void *second = log_reader_values(search->runs[B]->reader, b, &elements[B]);
    for (size_t i = 0; first && second && i < elements[A].length; i++)
        note(search, arrays, (int64_t)i, distance_at(elements, i));
    return first && second;
}

int64_t excess_find(struct loaded_run *const runs[RUNS], const struct op *const pair[RUNS],
                    size_t count, const double *limits, struct excess *excesses)
{
    const struct search search = {runs, count, limits, excesses};
    const struct op *a = pair[A], *b = pair[B];
    int64_t unknown = 0;
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < MAX(a->counts[side], b->counts[side]); i++) {
            bool matters =
                i >= a->counts[side] ||
                (side == INPUTS ? semantics_reading(a, i) == READS : semantics_writes(a));
            bool all_found = true;
            for (size_t limit = 0; limit < count; limit++)
                all_found &= excesses[limit].arrays.kind != FINDING_NONE;
            struct finding arrays = finding_about_array(FINDING_OUTPUTS, pair, side, i);
            unknown += matters && !all_found && !search_arrays(&search, &arrays);
        }
    }
    return unknown;
}
