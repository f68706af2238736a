#include "analysis/judge/provenance.h"

#include "analysis/compare/structure.h"

/* The one earlier array that an input comes from. */
struct parent {
    const struct array *arrays[RUNS]; /* it and its like in the other run; or NULL */
    enum relation relation;
};

static struct parent parent_of(struct operand_ref input)
{
    guint count;
    const struct link *link = links_of(input, &count);
    if (count != 1 || link->source.side != OUTPUTS)
        return (struct parent){0};
    struct operand_ref slot = link->source;
    const struct step *step = step_of(slot.op);
    if (!step || !step_is_pair(step))
        return (struct parent){0};
    struct finding both = finding_about_array(FINDING_NONE, step->ops, OUTPUTS, slot.position);
    const struct array *a = finding_array(&both, A), *b = finding_array(&both, B);
    if (!a || !b || !structure_same_but_for_ones(a, b) || !a->fingerprint || !b->fingerprint)
        return (struct parent){0};
    return (struct parent){{a, b}, link->relation};
}

static bool have_same_bits(const struct array *x, const struct array *y)
{
    return hash_equal(&x->fingerprint->hash, &y->fingerprint->hash);
}

/* Whether they step through memory alike, whatever sizes of 1 they have. */
static bool have_same_strides(const struct layout *a, const struct layout *b)
{
    for (int i = 0, j = 0;; i++, j++) {
        while (i < a->rank && a->shape[i] == 1)
            i++;
        while (j < b->rank && b->shape[j] == 1)
            j++;
        if (i == a->rank || j == b->rank)
            return i == a->rank && j == b->rank;
        if (a->strides[i] != b->strides[j])
            return false;
    }
}

/* The input of `run` is all of its parent. */
static bool other_is_whole(int run, const struct finding *inputs, const struct parent *parent)
{
    const struct array *own = finding_array(inputs, run), *other = finding_array(inputs, !run);
    /* A symmetric matrix has the bits of its transpose, so the layout has to show the order. */
    if (have_same_bits(own, parent->arrays[run]) &&
        structure_same_but_for_ones(own, parent->arrays[run]) &&
        have_same_strides(own->layout, parent->arrays[run]->layout))
        return have_same_bits(other, parent->arrays[!run]);
    return fingerprint_same_elements(other->fingerprint, parent->arrays[!run]->fingerprint);
}

static int64_t offset_in(const struct array *whole, const struct array *part)
{
    return (int64_t)(part->buffer - whole->buffer) + part->start - whole->start;
}

static bool are_same_part(const struct finding *inputs, const struct parent parents[RUNS])
{
    const struct array *a = finding_array(inputs, A), *b = finding_array(inputs, B);
    const struct array *a_whole = parents[A].arrays[A], *b_whole = parents[B].arrays[B];
    if (!a->buffer_bytes || !b->buffer_bytes)
        return true;
    if (!have_same_bits(parents[A].arrays[B], b_whole))
        return false;
    return !have_same_strides(a_whole->layout, b_whole->layout) ||
           (offset_in(a_whole, a) == offset_in(b_whole, b) &&
            have_same_strides(a->layout, b->layout));
}

static bool is_whole(const struct parent *parent)
{
    return parent->arrays[A] &&
           (parent->relation == RELATION_SAME || parent->relation == RELATION_COPY);
}

static bool is_part(const struct parent *parent)
{
    return parent->arrays[A] && parent->relation == RELATION_PART;
}

bool provenance_agrees(const struct finding *inputs)
{
    const struct parent parents[RUNS] = {parent_of(inputs->slots[A]), parent_of(inputs->slots[B])};
    if (is_part(&parents[A]) && is_part(&parents[B]))
        return are_same_part(inputs, parents);
    int wholes = 0, fits = 0;
    for (int run = A; run < RUNS; run++) {
        wholes += is_whole(&parents[run]);
        fits += is_whole(&parents[run]) && other_is_whole(run, inputs, &parents[run]);
    }
    /* A copy is known by its elements, which several results may have. Then one fit is enough. */
    return parents[A].arrays[A] == parents[B].arrays[A] ? fits == wholes : fits || !wholes;
}
