#include "analysis/align/value_index.h"

#include "analysis/align/similarity.h"

#include <math.h>

/* Ops lie in the cells of a grid, by their first result's norm and by a signed sum of it. */
#define CELL (40 * SURELY_NEAR)

enum { MOST_TRIED = 64 };

struct point {
    double norm, sum; /* in cells */
};

struct value_index {
    const struct op *const *ops;
    guint buckets;
    guint *first, *next; /* places + 1, or 0; each list is in order */
    bool *is_removed;
};

/* Round numbers are common, so they lie in the middle of their cells. */
static struct point point_of(const struct op *op)
{
    const struct fingerprint *result =
        loaded(op)->is_telling ? op->arrays[OUTPUTS]->fingerprint : NULL;
    if (!result || !isfinite(result->l2) || !(fabsf(result->halves[0]) < 1 / CELL))
        return (struct point){0.5, 0.5};
    return (struct point){log(result->l2) / CELL + 0.5, result->halves[0] / CELL + 0.5};
}

static guint *list_of(const struct value_index *index, const struct op *op, int norm, int sum)
{
    uint64_t hash = ((uint64_t)loaded(op)->key << 32 ^ (uint64_t)sum << 20 ^ (uint32_t)norm) *
                    0x9e3779b97f4a7c15;
    return &index->first[(hash >> 32) * index->buckets >> 32];
}

struct value_index *value_index_new(const struct op *const *ops, guint count)
{
    struct value_index index = {ops, 2 * count + 1, g_new0(guint, 2 * count + 1),
                                g_new(guint, count + 1), g_new0(bool, count + 1)};
    for (guint place = count; place-- > 0;) {
        struct point point = point_of(ops[place]);
        guint *list = list_of(&index, ops[place], (int)floor(point.norm), (int)floor(point.sum));
        index.next[place] = *list;
        *list = place + 1;
    }
    return g_memdup2(&index, sizeof index);
}

void value_index_free(struct value_index *index)
{
    g_free(index->first);
    g_free(index->next);
    g_free(index->is_removed);
    g_free(index);
}

struct found {
    guint first;
    bool has_other;
};

static void search(struct value_index *index, guint *link, const struct op *op, double limit,
                   struct found *all)
{
    for (int tried = 0, found = 0; *link && tried < MOST_TRIED && found < 2;) {
        guint place = *link - 1;
        if (index->is_removed[place]) {
            *link = index->next[place];
            continue;
        }
        const struct op *other = index->ops[place];
        if (loaded(other)->key == loaded(op)->key && similarity_of_ops(op, other) <= limit) {
            all->has_other |= all->first != NOT_FOUND && all->first != place;
            all->first = MIN(all->first, place);
            found++;
        }
        link = &index->next[place];
        tried++;
    }
}

guint value_index_find(struct value_index *index, const struct op *op, double limit, bool *is_only)
{
    struct point point = point_of(op);
    double margin = 3 * limit / CELL;
    struct found found = {.first = NOT_FOUND};
    for (int norm = (int)floor(point.norm - margin); norm <= point.norm + margin; norm++)
        for (int sum = (int)floor(point.sum - margin); sum <= point.sum + margin; sum++)
            search(index, list_of(index, op, norm, sum), op, limit, &found);
    if (is_only)
        *is_only = found.first != NOT_FOUND && !found.has_other;
    return found.first;
}

void value_index_remove(struct value_index *index, guint place)
{
    index->is_removed[place] = true;
}
