#include "analysis/judge/parting.h"

#include "analysis/align/similarity.h"
#include "analysis/compare/structure.h"
#include "analysis/judge/exemptions.h"
#include "analysis/ops/semantics.h"

#include <math.h>

/* The most inputs from Java on one side of a stretch, and the most ops that are gone back over. */
enum { MOST_INPUTS = 64, MOST_OPS = 256 };
/* Stretches this close are one, but for a copy or two that happen to pair. */
enum { NEAR_STEPS = 16 };

static const struct step *step_at(const struct judge *judge, guint index)
{
    return alignment_step(judge->alignment, index);
}

static const struct fingerprint *fingerprint_at(struct operand_ref ref)
{
    return ref_array(ref)->layout ? ref_array(ref)->fingerprint : NULL;
}

/* ## Inputs from Java */

struct inputs {
    struct operand_ref slots[MOST_INPUTS];
    guint count;
};

static bool may_be_from_java(struct operand_ref input)
{
    const struct fingerprint *known = fingerprint_at(input);
    if (!known || ref_array(input)->layout->length < 2 ||
        semantics_reading(input.op, input.position) != READS ||
        !fingerprint_is_distinctive(known, ref_array(input)->layout->dtype))
        return false;
    struct heritage heritage = heritage_of(input);
    return heritage.may_be_stale || (!heritage.has_writer && !heritage.taint.differs);
}

static bool is_given_to(const struct judge *judge, const struct stretch *stretch, int run,
                        struct operand_ref other)
{
    const struct fingerprint *wanted = fingerprint_at(other);
    for (guint i = stretch->first; i < stretch->first + MIN(stretch->count, MOST_OPS); i++) {
        const struct op *op = step_at(judge, i)->ops[run];
        for (struct operand_ref input = {op, INPUTS, 0}; op && input.position < op->counts[INPUTS];
             input.position++) {
            const struct fingerprint *known = fingerprint_at(input);
            if (known && (structure_same_but_for_ones(ref_array(input), ref_array(other))
                              ? hash_equal(&known->hash, &wanted->hash)
                              : fingerprint_same_elements(known, wanted)))
                return true;
        }
    }
    return false;
}

/* Those that the other side is not given. */
static void list_inputs(struct judge *judge, const struct stretch *stretch, int run,
                        struct inputs *inputs)
{
    inputs->count = 0;
    for (guint i = stretch->first; i < stretch->first + stretch->count; i++) {
        const struct op *op = step_at(judge, i)->ops[run];
        for (struct operand_ref input = {op, INPUTS, 0};
             op && input.position < op->counts[INPUTS] && inputs->count < MOST_INPUTS;
             input.position++)
            if (may_be_from_java(input) && !is_given_to(judge, stretch, !run, input))
                inputs->slots[inputs->count++] = input;
    }
}

static bool are_counterparts(struct operand_ref a, struct operand_ref b)
{
    return (!heritage_of(a).has_writer || !heritage_of(b).has_writer) &&
           structure_same_but_for_ones(ref_array(a), ref_array(b)) &&
           similarity_same_path(a.op, b.op) &&
           semantics_of(a.op->name)->op_class == semantics_of(b.op->name)->op_class;
}

void parting_judge_java_inputs(struct judge *judge, const struct stretch *stretch)
{
    struct inputs a, b;
    list_inputs(judge, stretch, A, &a);
    list_inputs(judge, stretch, B, &b);
    for (guint i = 0, next = 0; i < a.count; i++) {
        guint j = next;
        while (j < b.count && !are_counterparts(a.slots[i], b.slots[j]))
            j++;
        if (j == b.count)
            continue;
        next = j + 1;
        struct finding inputs = {.ops = {a.slots[i].op, b.slots[j].op},
                                 .slots = {a.slots[i], b.slots[j]}};
        if (judge_measure(judge, &inputs) && distance_differs(&inputs.distance))
            judge_inputs_from_java(judge, &inputs);
    }
}

/* ## Going back from where a difference shows */

/* An op of an earlier window is taken to be in an empty one. */
static const struct stretch *stretch_of(const struct judge *judge, const struct op *op)
{
    static const struct stretch none = {0};
    return alignment_stretch_of(judge->alignment, op) ?: &none;
}

/* An op, and those that it descends from in its stretch, or up to `reach` steps before that. */
static GPtrArray *ancestors_of(struct judge *judge, const struct op *last, guint reach)
{
    guint start = stretch_of(judge, last)->first;
    GPtrArray *found = g_ptr_array_new();
    g_ptr_array_add(found, (gpointer)last);
    for (guint i = 0; i < found->len && found->len < MOST_OPS; i++) {
        const struct op *op = found->pdata[i];
        for (struct operand_ref input = {op, INPUTS, 0}; input.position < op->counts[INPUTS];
             input.position++) {
            const struct op *maker = heritage_of(input).taint.maker;
            if (maker && stretch_of(judge, maker)->first + reach >= start &&
                !g_ptr_array_find(found, maker, NULL))
                g_ptr_array_add(found, (gpointer)maker);
        }
    }
    return found;
}

/* Releases multiply matrices under several names. */
static bool is_renamed(const struct judge *judge, const struct op *op, const struct op *other)
{
    enum op_class op_class = semantics_of(op->name)->op_class;
    return judge->alignment->between_releases && op_class == CLASS_MATMUL &&
           semantics_of(other->name)->op_class == op_class && similarity_same_path(op, other);
}

static bool have_like_results(struct operand_ref own, struct operand_ref other)
{
    if (!own.op->counts[OUTPUTS] || !other.op->counts[OUTPUTS])
        return false;
    const struct fingerprint *x = fingerprint_at(own), *y = fingerprint_at(other);
    const struct taint *taint = taint_of(own);
    return x && y && ref_array(own)->layout->length == ref_array(other)->layout->length &&
           fingerprint_least_distance(x, y) <=
               fmin(ERROR_MARGIN * taint->absolute, DEFAULT_RTOL * x->l2);
}

/* Whether the other side of its stretch does the same. */
static bool is_mirrored(struct judge *judge, int run, const struct op *op)
{
    const struct stretch *stretch = stretch_of(judge, op);
    for (guint i = stretch->first; i < stretch->first + MIN(stretch->count, MOST_OPS); i++) {
        const struct op *other = step_at(judge, i)->ops[!run];
        if (other && (is_renamed(judge, op, other) ||
                      have_like_results((struct operand_ref){op, OUTPUTS, 0},
                                        (struct operand_ref){other, OUTPUTS, 0})))
            return true;
    }
    return false;
}

static bool go_back(struct judge *judge, const struct op *makers[RUNS], guint reach)
{
    const struct op *first[RUNS] = {0};
    for (int run = A; run < RUNS; run++) {
        g_autoptr(GPtrArray) own = makers[run] ? ancestors_of(judge, makers[run], reach) : NULL;
        for (guint i = 0; own && i < own->len; i++) {
            const struct op *op = own->pdata[i];
            if ((!first[run] || op->id < first[run]->id) && !exemption_of(judge->alignment, op) &&
                !is_mirrored(judge, run, op))
                first[run] = op;
        }
    }
    if (first[A] || first[B])
        memcpy(makers, first, sizeof first);
    return first[A] || first[B];
}

GPtrArray *parting_own_ops(struct judge *judge, int run, const struct op *last)
{
    GPtrArray *ops = ancestors_of(judge, last, 0);
    for (guint i = ops->len; i-- > 0;)
        if (exemption_is_library_work(judge->alignment, ops->pdata[i]) ||
            exemption_of(judge->alignment, ops->pdata[i]) || is_mirrored(judge, run, ops->pdata[i]))
            g_ptr_array_remove_index(ops, i);
    return ops;
}

bool parting_go_back(struct judge *judge, const struct op *makers[RUNS])
{
    return go_back(judge, makers, 0) || go_back(judge, makers, NEAR_STEPS);
}
