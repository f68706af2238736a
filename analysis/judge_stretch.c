/*
 * Ops with no partners. A result of theirs that a later op reads is judged there. The others go to
 * Java, or nowhere, and must have their like among what the other run made.
 */
#include "analysis/compare/structure.h"
#include "analysis/flow.h"
#include "analysis/judge.h"
#include "analysis/ops/semantics.h"

#include <math.h>

/* The same values in another order are about 1.4 apart, which a wide drift would allow. */
#define SAME_ORDER 0.5

enum {
    RESULT_OPS = 64, /* how many of a stretch's last ops are looked at on each side */
    EARLIER_STEPS = 8,
};

static struct step *step_at(const struct judge *judge, guint index)
{
    return &g_array_index(judge->alignment->steps, struct step, index);
}

/* The last ops of one run among some steps, the latest first. */
static GPtrArray *last_ops(const struct judge *judge, guint first, guint end, int run)
{
    GPtrArray *ops = g_ptr_array_new();
    for (guint i = end; i-- > first && ops->len < RESULT_OPS;)
        if (step_at(judge, i)->ops[run])
            g_ptr_array_add(ops, (gpointer)step_at(judge, i)->ops[run]);
    return ops;
}

static const struct array *array_in(struct slot slot)
{
    return &slot.op->arrays[slot.side][slot.position];
}

static struct finding between(int run, struct slot own, struct slot other)
{
    struct finding finding = {FINDING_SEQUENCE};
    finding.slots[run] = own;
    finding.slots[!run] = other;
    finding.ops[A] = finding.slots[A].op;
    finding.ops[B] = finding.slots[B].op;
    return finding;
}

static bool are_comparable(const struct judge *judge, const struct array *a, const struct array *b)
{
    return trace_fingerprint(judge->traces[A], a) && trace_fingerprint(judge->traces[B], b) &&
           a->layout->dtype == b->layout->dtype && a->layout->length == b->layout->length;
}

/* Other ops may leave the same values in another shape and order, and then only norms compare. */
static bool agree(struct judge *judge, struct finding *results)
{
    const struct array *a = finding_array(results, A), *b = finding_array(results, B);
    results->distance = (struct distance){EVIDENCE_NONE};
    /* Values that were not kept may well agree; their stretch counts as unchecked. */
    if (!are_comparable(judge, a, b))
        return (!a->content || !b->content) && a->layout && b->layout &&
               a->layout->length == b->layout->length;
    double a_norm = trace_fingerprint(judge->traces[A], a)->l2,
           b_norm = trace_fingerprint(judge->traces[B], b)->l2;
    results->distance =
        (struct distance){.absolute = fabs(a_norm - b_norm), .norm = fmax(a_norm, b_norm)};
    double allowed = allowance_for_other_ops(results, &judge->tolerance, judge->noise);
    if (!allowance_covers(allowed, results, &judge->tolerance))
        return false;
    bool same_shape = structure_same_but_for_ones(a, b);
    if (judge_measure(judge, results) && allowance_covers(allowed, results, &judge->tolerance) &&
        (same_shape || distance_relative(&results->distance) < SAME_ORDER))
        return true;
    results->distance = (struct distance){EVIDENCE_NONE};
    return !same_shape;
}

/* Of the results that agree with this one, the nearest. */
static bool find_like(struct judge *judge, int run, struct slot result, const GPtrArray *others,
                      struct finding *like)
{
    bool found = false;
    for (guint i = 0; i < others->len; i++) {
        for (struct slot other = {others->pdata[i], OUTPUTS};
             other.position < other.op->counts[OUTPUTS]; other.position++) {
            struct finding candidate = between(run, result, other);
            if (!agree(judge, &candidate))
                continue;
            if (!found || !like->distance.evidence ||
                (candidate.distance.evidence &&
                 candidate.distance.absolute < like->distance.absolute))
                *like = candidate;
            found = true;
            if (like->distance.evidence == EVIDENCE_SAME_BITS)
                return true;
        }
    }
    return found;
}

static bool is_used_up(const GPtrArray *ops, guint index, const struct array *output)
{
    for (guint later = 0; later < index; later++)
        if (flow_touches(ops->pdata[later], INPUTS, output) ||
            flow_touches(ops->pdata[later], OUTPUTS, output))
            return true;
    return false;
}

/*
 * The last result of one side that nothing reads and the other side did not make; or none. One
 * whose values were not kept counts only where the other side ran no op at all.
 */
static struct slot find_loose_end(struct judge *judge, int run, const GPtrArray *own,
                                  const GPtrArray *others, bool one_sided)
{
    for (guint i = 0; i < own->len; i++) {
        const struct op *op = own->pdata[i];
        struct step *step = alignment_step_of(judge->alignment, run, op);
        for (struct slot result = {op, OUTPUTS};
             writes_outputs(op) && result.position < op->counts[OUTPUTS]; result.position++) {
            struct finding like;
            if (is_used_up(own, i, array_in(result)) || (!array_in(result)->content && !one_sided))
                continue;
            if (!find_like(judge, run, result, others, &like)) {
                if (!flow_is_read(judge->traces[run], op, array_in(result)))
                    return result;
            } else if (like.distance.evidence) {
                judge_note_output(judge, step, &like, NULL);
            }
        }
    }
    return (struct slot){0};
}

static void judge_failures(struct judge *judge, const struct stretch *stretch)
{
    struct finding failure = {FINDING_FAILURE};
    for (guint i = stretch->first; i < stretch->first + stretch->count; i++) {
        const struct step *step = step_at(judge, i);
        int run = step->ops[A] ? A : B;
        if (!failure.ops[run] && structure_has_failed(step->ops[run]))
            failure.ops[run] = step->ops[run];
    }
    if (!failure.ops[A] != !failure.ops[B])
        finding_keep_first(&judge->failure, &failure, FINDING_FAILURE);
}

static bool lacks_values(const struct op *op)
{
    for (unsigned i = 0; i < op->counts[OUTPUTS]; i++)
        if (!op->arrays[OUTPUTS][i].content && op->arrays[OUTPUTS][i].missing != MISSING_ABSENT)
            return true;
    return false;
}

static bool is_cut_off(const struct op *op)
{
    return op->partial || op->status == OP_UNFINISHED;
}

static bool any_op(const struct judge *judge, const struct stretch *stretch,
                   bool (*test)(const struct op *op))
{
    for (guint i = stretch->first; i < stretch->first + stretch->count; i++)
        if (test(step_op(step_at(judge, i))))
            return true;
    return false;
}

void judge_stretch(struct judge *judge, const struct stretch *stretch)
{
    struct finding first = {FINDING_SEQUENCE};
    alignment_first_ops(judge->alignment, stretch, first.ops);
    finding_keep_first(&judge->structure, &first, FINDING_SEQUENCE);
    judge_failures(judge, stretch);
    bool one_sided = !first.ops[A] || !first.ops[B];
    bool cut_off = any_op(judge, stretch, is_cut_off);
    judge->unchecked += cut_off || any_op(judge, stretch, lacks_values);
    if (cut_off && !(one_sided && stretch->last))
        return;
    /* Extra work in the midst of what both runs do matters only where a later op reads it. */
    if (judge->cause.kind || (one_sided && !stretch->last))
        return;

    guint end = stretch->first + stretch->count;
    struct slot loose[RUNS];
    for (int run = A; run < RUNS; run++) {
        g_autoptr(GPtrArray) own = last_ops(judge, stretch->first, end, run);
        g_autoptr(GPtrArray) others =
            last_ops(judge, stretch->first - (one_sided ? MIN(stretch->first, EARLIER_STEPS) : 0),
                     end, !run);
        loose[run] = find_loose_end(judge, run, own, others, one_sided);
    }
    if (loose[A].op && loose[B].op) {
        struct finding ends = between(A, loose[A], loose[B]);
        if (are_comparable(judge, array_in(loose[A]), array_in(loose[B])) &&
            judge_measure(judge, &ends))
            judge->worst_error = fmax(judge->worst_error, distance_relative(&ends.distance));
        judge->cause = ends;
    } else if ((loose[A].op || loose[B].op) && stretch->last) {
        judge->cause = first;
    }
}
