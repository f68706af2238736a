#include "analysis/align/rewrites.h"

#include "analysis/align/similarity.h"
#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"

bool rewrites_op(const struct op *a, const struct op *b, double near)
{
    const struct array *x = a->arrays[OUTPUTS], *y = b->arrays[OUTPUTS];
    return loaded(a)->key != loaded(b)->key && x && y && x->content && y->content &&
           structure_same_but_for_ones(x, y) && similarity_of_arrays(x, y) <= near;
}

bool rewrites_leave_out(const struct op *a, const struct op *b, double near)
{
    size_t index;
    return loaded(a)->key == loaded(b)->key &&
           (loaded(a)->path == loaded(b)->path || loaded(a)->is_telling) &&
           !arguments_first_difference((const struct op *[]){a, b}, &index) &&
           similarity_of_side(a, b, INPUTS) <= near;
}

static bool has_same_names(const struct span *between)
{
    for (guint i = 0; between->counts[A] == between->counts[B] && i < between->counts[A]; i++)
        if (between->ops[A][i]->name != between->ops[B][i]->name)
            return false;
    return between->counts[A] == between->counts[B];
}

/* By length, norm and extremes alone, since other ops may leave the same values in another order.
 */
static bool has_like(const struct array *x, const struct op *b, enum side side, double near)
{
    const struct fingerprint *p = x->fingerprint;
    for (unsigned i = 0; p && i < b->counts[side]; i++) {
        const struct array *y = &b->arrays[side][i];
        const struct fingerprint *q = y->fingerprint;
        if (q && x->layout->length == y->layout->length &&
            fingerprint_least_distance(p, q) <= near * p->l2)
            return true;
    }
    return false;
}

static bool have_like_inputs(const struct op *a, const struct op *b, double near)
{
    for (unsigned i = 0; i < a->counts[INPUTS]; i++)
        if (semantics_reading(a, i) == READS && !has_like(&a->arrays[INPUTS][i], b, INPUTS, near))
            return false;
    return true;
}

/*
 * Whether the two sides come to one result by two ways. Last ops that start from like inputs show
 * nothing of those before them, and nor do indexes and flags, which are often alike by chance.
 */
static bool ends_alike(const struct span *between, double near)
{
    for (guint back = 1; back <= MIN(between->counts[A], between->counts[B]); back++) {
        const struct op *a = between->ops[A][between->counts[A] - back],
                        *b = between->ops[B][between->counts[B] - back];
        if (back < MIN(between->counts[A], between->counts[B]) && have_like_inputs(a, b, near))
            continue;
        for (unsigned i = 0; i < a->counts[OUTPUTS]; i++) {
            const struct array *result = &a->arrays[OUTPUTS][i];
            if (has_like(result, b, OUTPUTS, near) && result->layout->dtype->epsilon)
                return true;
        }
        break;
    }
    return false;
}

/* Whether the shorter side is, for the most part, the same library code as some of the longer. */
static bool is_insertion(const struct span *between)
{
    int shorter = between->counts[A] <= between->counts[B] ? A : B;
    guint found = 0, from = 0;
    for (guint i = 0; i < between->counts[shorter]; i++) {
        const struct op *op = between->ops[shorter][i];
        for (guint j = from; stack_is_in_library(op->stack) && j < between->counts[!shorter]; j++) {
            const struct op *other = between->ops[!shorter][j];
            if (loaded(op)->key == loaded(other)->key && similarity_same_path(op, other)) {
                found++;
                from = j + 1;
                break;
            }
        }
    }
    return 4 * found >= 3 * between->counts[shorter];
}

/* Training that has gone apart still has like norms, so its steps would pass for one rewrite. */
static bool crosses_iterations(const struct span *between, int run)
{
    int64_t seen = NO_ITERATION;
    for (guint i = 0; i < between->counts[run]; i++) {
        int64_t iteration = between->ops[run][i]->iteration;
        if (iteration != NO_ITERATION && seen != NO_ITERATION && iteration != seen)
            return true;
        seen = iteration == NO_ITERATION ? seen : iteration;
    }
    return false;
}

bool rewrites_span(const struct span *between, double near)
{
    return between->counts[A] && between->counts[B] && !has_same_names(between) &&
           !(crosses_iterations(between, A) && crosses_iterations(between, B)) &&
           ends_alike(between, near) && !is_insertion(between);
}
