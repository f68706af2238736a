#include "analysis/align/moves.h"

#include "analysis/align/similarity.h"
#include "analysis/align/value_index.h"

/* How far a neighbour may be, past ops that one side has more of. */
enum { REACH = 3 };

/* The ops of one run that have no partner, stream by stream. */
struct loose {
    GPtrArray *ops, *steps;
};

struct mover {
    struct loose runs[RUNS];
    struct value_index *index; /* of B's */
};

static const struct op *op_at(const struct mover *mover, int run, guint place)
{
    return mover->runs[run].ops->pdata[place];
}

static struct step *step_at(const struct mover *mover, int run, guint place)
{
    return mover->runs[run].steps->pdata[place];
}

static void pair(struct mover *mover, const guint at[RUNS])
{
    struct step *own = step_at(mover, A, at[A]), *echo = step_at(mover, B, at[B]);
    own->ops[B] = echo->ops[B];
    own->moved = true;
    *echo = *own;
    echo->stretch = 1;
    value_index_remove(mover->index, at[B]);
}

/* Whether a place is free, and no further from `from` in its own stream than in the list. */
static bool is_neighbour(const struct mover *mover, int run, guint from, guint place)
{
    if (place >= mover->runs[run].ops->len || step_at(mover, run, place)->moved)
        return false;
    return op_at(mover, run, place)->thread == op_at(mover, run, from)->thread &&
           labs(step_at(mover, run, place) - step_at(mover, run, from)) <= (long)REACH * REACH;
}

static bool find_neighbours(const struct mover *mover, guint at[RUNS], int way)
{
    for (int total = 0; total <= REACH; total++) {
        for (int skip = 0; skip <= total; skip++) {
            guint a = at[A] + way * (1 + skip), b = at[B] + way * (1 + total - skip);
            if (!is_neighbour(mover, A, at[A], a) || !is_neighbour(mover, B, at[B], b))
                continue;
            const struct op *x = op_at(mover, A, a), *y = op_at(mover, B, b);
            if (loaded(x)->key == loaded(y)->key && loaded(x)->path == loaded(y)->path) {
                at[A] = a;
                at[B] = b;
                return true;
            }
        }
    }
    return false;
}

static bool has_twin(const struct mover *mover, const guint at[RUNS])
{
    const struct op *op = op_at(mover, A, at[A]);
    return loaded(op)->is_telling && similarity_of_ops(op, op_at(mover, B, at[B])) > SURELY_NEAR &&
           value_index_find(mover->index, op, SURELY_NEAR, NULL) != NOT_FOUND;
}

/* Where moved work goes on from the same code, its ops are partners whatever their values. */
static void spread(struct mover *mover, const guint seed[RUNS], int way)
{
    for (guint at[RUNS] = {seed[A], seed[B]};
         find_neighbours(mover, at, way) && !has_twin(mover, at);)
        pair(mover, at);
}

/* Zeros and single numbers are alike by chance, so those must have the same bits, and prove
 * nothing. */
static void pair_by_values(struct mover *mover, bool telling)
{
    for (guint a = 0; a < mover->runs[A].ops->len; a++) {
        const struct op *op = op_at(mover, A, a);
        if (step_at(mover, A, a)->moved ||
            (telling && !(loaded(op)->is_telling && op->arrays[OUTPUTS]->layout->length > 1)))
            continue;
        guint at[RUNS] = {a, value_index_find(mover->index, op, telling ? SURELY_NEAR : 0, NULL)};
        if (at[B] == NOT_FOUND)
            continue;
        pair(mover, at);
        for (int way = -1; telling && way <= 1; way += 2)
            spread(mover, at, way);
    }
}

void moves_pair(struct streams *streams)
{
    struct mover mover = {0};
    for (int run = A; run < RUNS; run++) {
        struct loose *loose = &mover.runs[run];
        *loose = (struct loose){g_ptr_array_new(), g_ptr_array_new()};
        for (guint i = 0; i < streams->steps->len; i++) {
            struct step *step = &g_array_index(streams->steps, struct step, i);
            if (!step->ops[!run]) {
                g_ptr_array_add(loose->ops, (gpointer)step->ops[run]);
                g_ptr_array_add(loose->steps, step);
            }
        }
    }
    mover.index =
        value_index_new((const struct op *const *)mover.runs[B].ops->pdata, mover.runs[B].ops->len);
    pair_by_values(&mover, true);
    pair_by_values(&mover, false);
    value_index_free(mover.index);
    for (int run = A; run < RUNS; run++) {
        g_ptr_array_unref(mover.runs[run].ops);
        g_ptr_array_unref(mover.runs[run].steps);
    }
}
