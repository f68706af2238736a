#include "analysis/judge/unmatched.h"

#include "analysis/compare/structure.h"
#include "analysis/judge/counterparts.h"
#include "analysis/judge/equivalence.h"
#include "analysis/judge/exemptions.h"
#include "analysis/judge/java_values.h"
#include "analysis/judge/parting.h"
#include "analysis/ops/semantics.h"

#include <math.h>

struct unmatched {
    struct judge *judge;
    struct counterparts *counterparts;
    struct cause **causes; /* by the number of a stretch: all that is wrong with one is one cause */
    GHashTable *shown;     /* the call paths of ops whose results were seen to have a like */
    GArray *candidates;    /* scratch */
    int64_t last_paired[RUNS]; /* the highest id */
};

static struct step *step_at(const struct unmatched *unmatched, guint index)
{
    return alignment_step(unmatched->judge->alignment, index);
}

struct unmatched *unmatched_new(struct judge *judge)
{
    struct unmatched unmatched = {
        .judge = judge,
        .shown = g_hash_table_new(NULL, NULL),
        .candidates = g_array_new(FALSE, FALSE, sizeof(struct operand_ref)),
        .last_paired = {NO_OP, NO_OP},
    };
    return g_memdup2(&unmatched, sizeof unmatched);
}

void unmatched_free(struct unmatched *unmatched)
{
    g_clear_pointer(&unmatched->counterparts, counterparts_free);
    g_free(unmatched->causes);
    g_hash_table_unref(unmatched->shown);
    g_array_unref(unmatched->candidates);
    g_free(unmatched);
}

void unmatched_update(struct unmatched *unmatched)
{
    const struct alignment *alignment = unmatched->judge->alignment;
    g_clear_pointer(&unmatched->counterparts, counterparts_free);
    unmatched->counterparts = counterparts_new(alignment);
    g_free(unmatched->causes);
    unmatched->causes = g_new0(struct cause *, alignment->stretches->len + 1);
    for (guint i = 0; i < alignment->settled; i++)
        for (int run = A; run < RUNS && step_is_pair(step_at(unmatched, i)); run++)
            unmatched->last_paired[run] =
                MAX(unmatched->last_paired[run], step_at(unmatched, i)->ops[run]->id);
}

static gpointer path_of(const struct unmatched *unmatched, const struct op *op)
{
    return GSIZE_TO_POINTER(causes_call_path(unmatched->judge->causes, op));
}

/* The cause of the stretches that a finding's ops are in, which this counts once. */
static struct cause *cause_of(struct unmatched *unmatched, const struct finding *finding)
{
    struct judge *judge = unmatched->judge;
    struct cause *cause = NULL;
    guint first = judge->now;
    for (int run = A; run < RUNS; run++) {
        const struct stretch *stretch =
            finding->ops[run] ? alignment_stretch_of(judge->alignment, finding->ops[run]) : NULL;
        if (!stretch)
            continue;
        cause = cause ?: unmatched->causes[step_of(finding->ops[run])->stretch];
        first = MIN(first, stretch->first);
    }
    cause = cause ?: causes_add(judge->causes, finding, NULL, judge->steps_before + first);
    for (int run = A; run < RUNS; run++)
        if (finding->ops[run])
            unmatched->causes[step_of(finding->ops[run])->stretch] = cause;
    judge->used |= cause->bit;
    return cause;
}

/* ## Where the runs meet again */

static struct finding finding_of_makers(const struct finding *input,
                                        const struct heritage heritage[RUNS])
{
    struct finding finding = *input;
    finding.kind = FINDING_SEQUENCE;
    for (int run = A; run < RUNS; run++)
        finding.ops[run] = heritage[run].taint.maker;
    return finding;
}

/* So that accepting the first of several ops does not accept the rest. */
static void blame_chain(struct judge *judge, struct cause *cause, int run, const struct op *last,
                        double error)
{
    g_autoptr(GPtrArray) ops = parting_own_ops(judge, run, last);
    for (guint i = ops->len; i-- > 0;)
        causes_blame(judge->causes, cause, (struct culprit){ops->pdata[i], NULL}, error);
}

cause_set unmatched_blame_makers(struct unmatched *unmatched, const struct finding *input,
                                 const struct heritage heritage[RUNS])
{
    struct judge *judge = unmatched->judge;
    struct finding finding = finding_of_makers(input, heritage);
    parting_go_back(judge, finding.ops);
    struct cause *cause = cause_of(unmatched, &finding);
    bool is_measured = distance_differs(&input->distance);
    double error = is_measured ? distance_relative(&input->distance) : INFINITY;
    if (is_measured && !cause->finding.slots[A].op && cause->count == 1) {
        memcpy(cause->finding.slots, finding.slots, sizeof finding.slots);
        cause->finding.distance = finding.distance;
    }
    judge->structural |= is_measured ? 0 : cause->bit;
    for (int run = A; run < RUNS; run++)
        if (heritage[run].taint.maker)
            blame_chain(judge, cause, run, heritage[run].taint.maker, error);
    for (int run = A; run < RUNS; run++) {
        if (!finding.ops[run])
            continue;
        causes_blame(judge->causes, cause, (struct culprit){finding.ops[run], NULL}, error);
        struct step *step = step_of(finding.ops[run]);
        step->error = is_measured ? fmaxf(step->error, (float)error) : step->error;
    }
    return cause->bit;
}

static bool were_shown(const struct unmatched *unmatched, const struct taint taints[RUNS])
{
    for (int run = A; run < RUNS; run++)
        if (taints[run].maker &&
            !g_hash_table_contains(unmatched->shown, path_of(unmatched, taints[run].maker)))
            return false;
    return true;
}

static void note_shown(struct unmatched *unmatched, const struct op *maker)
{
    if (maker)
        g_hash_table_add(unmatched->shown, path_of(unmatched, maker));
}

cause_set unmatched_meet(struct unmatched *unmatched, const struct finding *input,
                         const struct heritage heritage[RUNS], enum doubt *doubt)
{
    struct judge *judge = unmatched->judge;
    const struct taint taints[RUNS] = {heritage[A].taint, heritage[B].taint};
    struct finding finding = finding_of_makers(input, heritage);
    finding_keep_first(&judge->judgement.first_bits, &finding, FINDING_SEQUENCE);
    enum equivalence equivalence =
        equivalence_of(judge, input, taints, were_shown(unmatched, taints));
    /* One more op on what both runs had shows by itself what it does, however noisy that is. */
    for (int run = A; run < RUNS; run++)
        if (taints[run].is_one_step && !taints[!run].maker && heritage[!run].has_writer)
            equivalence = NOT_EQUIVALENT;
    /* Behind a cause, values cannot show that gemm still does what matmul does. */
    if (equivalence == NOT_EQUIVALENT && taints[A].causes | taints[B].causes && taints[A].maker &&
        taints[B].maker && !parting_go_back(judge, finding.ops))
        equivalence = EQUIVALENT_BEFORE;
    if (equivalence == NOT_EQUIVALENT)
        return unmatched_blame_makers(unmatched, input, heritage);
    bool is_past = judge_is_past_tolerance(judge, input);
    if (equivalence == EQUIVALENT) {
        note_shown(unmatched, taints[A].maker);
        note_shown(unmatched, taints[B].maker);
    } else if (equivalence == EQUIVALENT_UNSHOWN && !is_past) {
        *doubt = MAX(*doubt, DOUBT_UNSHOWN);
    } else if (is_past) {
        *doubt = MAX(*doubt, DOUBT_UNVERIFIED);
    }
    return 0;
}

void unmatched_meet_equal(struct unmatched *unmatched, const struct finding *input)
{
    for (int run = A; run < RUNS; run++)
        note_shown(unmatched, heritage_of(input->slots[run]).taint.maker);
}

/* ## Results that only Java reads */

static struct finding between(int run, struct operand_ref own, struct operand_ref other)
{
    struct finding finding = {.kind = FINDING_SEQUENCE};
    finding.slots[run] = own;
    finding.slots[!run] = other;
    finding.ops[A] = finding.slots[A].op;
    finding.ops[B] = finding.slots[B].op;
    return finding;
}

/* A pair's result will do for the same thing computed once more, but not for another turn of a
 * loop. */
static bool may_stand_for(int run, const struct op *op, const struct op *other)
{
    const struct op *partner = step_of(other)->ops[run];
    return !partner || partner->stack != op->stack || partner->name != op->name;
}

static enum equivalence try_counterpart(struct unmatched *unmatched, int run, struct finding *both)
{
    struct judge *judge = unmatched->judge;
    const struct op *op = both->ops[run];
    const struct taint *own = taint_of(both->slots[run]);
    const struct taint taints[RUNS] = {*own, *own};
    bool was_shown = were_shown(unmatched, taints);
    /* An assignment that changes an array has its like only in another one. */
    if (exemption_copied_input(op) >= 0 && step_is_pair(step_of(both->ops[!run])))
        return NOT_EQUIVALENT;
    if (!may_stand_for(run, op, both->ops[!run]) || !judge_measure(judge, both))
        return NOT_EQUIVALENT;
    /* Any result of the run could be that of a pair, so it takes more than a wide bound. */
    if (step_is_pair(step_of(both->ops[!run])) &&
        structure_same_but_for_ones(finding_array(both, A), finding_array(both, B)) &&
        !(distance_relative(&both->distance) <= fmax(DEFAULT_RTOL, own->epsilon * ERROR_MARGIN)))
        return NOT_EQUIVALENT;
    enum equivalence equivalence = equivalence_of(judge, both, taints, was_shown);
    /* Inside a library, another release may keep the same values in another order. */
    if (equivalence == EQUIVALENT || !exemption_is_library_work(judge->alignment, op) ||
        structure_same_but_for_ones(finding_array(both, A), finding_array(both, B)))
        return equivalence;
    struct finding sorted = *both;
    both->distance.evidence = EVIDENCE_NONE;
    return equivalence_measure_sorted(judge, &sorted)
               ? equivalence_of(judge, &sorted, taints, was_shown)
               : EQUIVALENT_UNSHOWN;
}

static void take_counterpart(struct unmatched *unmatched, int run, const struct finding *both)
{
    struct judge *judge = unmatched->judge;
    cause_set causes = taint_of(both->slots[run])->causes;
    const struct step *other = step_of(both->ops[!run]);
    if (!step_is_pair(other))
        loaded_array(both->slots[!run])->is_matched = true;
    /* A library of one release may compute twice what the other's computes once. */
    for (int each = A; each < RUNS && !exemption_is_library_work(judge->alignment, both->ops[run]);
         each++)
        counterparts_take(unmatched->counterparts, each, both->slots[each]);
    struct step *step = step_of(both->ops[run]);
    if (both->distance.evidence != EVIDENCE_NONE)
        step->error = fmaxf(step->error, (float)distance_relative(&both->distance));
    if (!distance_differs(&both->distance))
        return;
    finding_keep_first(&judge->judgement.first_bits, both, FINDING_SEQUENCE);
    struct taint others = *taint_of(both->slots[!run]);
    judge_note(judge, both, causes, false);
    *taint_of(both->slots[!run]) = others;
    java_values_offer(judge->java_values, both, causes);
}

static enum equivalence find_counterpart(struct unmatched *unmatched, int run,
                                         struct operand_ref result)
{
    struct judge *judge = unmatched->judge;
    const struct taint *taint = taint_of(result);
    double allowed = 2 * ERROR_MARGIN * taint->absolute +
                     judge->tolerance.resolution * sqrt((double)ref_array(result)->layout->length);
    counterparts_find(unmatched->counterparts, run, result,
                      taint->may_flip ? CONCENTRATION * allowed : allowed, unmatched->candidates);
    enum equivalence best = NOT_EQUIVALENT;
    struct finding nearest;
    for (guint i = 0; i < unmatched->candidates->len && best != EQUIVALENT; i++) {
        struct finding both =
            between(run, result, g_array_index(unmatched->candidates, struct operand_ref, i));
        enum equivalence equivalence = try_counterpart(unmatched, run, &both);
        if (equivalence < best || (equivalence == best && best != NOT_EQUIVALENT &&
                                   both.distance.absolute < nearest.distance.absolute)) {
            best = equivalence;
            nearest = both;
        }
    }
    if (best == EQUIVALENT)
        note_shown(unmatched, result.op);
    if (best != NOT_EQUIVALENT)
        take_counterpart(unmatched, run, &nearest);
    return best;
}

/* What is found of one side of a stretch. */
struct loose_ends {
    GArray *results; /* of struct operand_ref: those with no counterpart, in order */
    enum doubt doubt;
};

static bool is_carried_at_all(const struct op *op)
{
    for (struct operand_ref result = {op, OUTPUTS, 0}; result.position < op->counts[OUTPUTS];
         result.position++)
        if (loaded_array(result)->is_carried)
            return true;
    return false;
}

static void check_result(struct unmatched *unmatched, int run, struct operand_ref result,
                         bool is_surely_extra, struct loose_ends *ends)
{
    struct judge *judge = unmatched->judge;
    const struct array *array = ref_array(result);
    if (array->missing == MISSING_ABSENT || loaded_array(result)->is_matched)
        return;
    bool has_values = array->layout && array->fingerprint;
    enum equivalence found = has_values ? find_counterpart(unmatched, run, result) : NOT_EQUIVALENT;
    if (!has_values && !is_surely_extra)
        ends->doubt = DOUBT_LACKING;
    else if (found == EQUIVALENT_UNSHOWN)
        ends->doubt = MAX(ends->doubt, DOUBT_UNSHOWN);
    else if (found == EQUIVALENT_BEFORE || (found && taint_of(result)->causes & judge->structural))
        ends->doubt = MAX(ends->doubt, DOUBT_UNVERIFIED);
    else if (found == NOT_EQUIVALENT)
        g_array_append_val(ends->results, result);
}

static void check_op(struct unmatched *unmatched, int run, const struct op *op,
                     bool is_surely_extra, struct loose_ends *ends)
{
    struct judge *judge = unmatched->judge;
    bool is_library_work = exemption_is_library_work(judge->alignment, op);
    if (op->partial || op->status == OP_UNFINISHED ||
        (!op->counts[OUTPUTS] && is_library_work && op->status == OP_OK)) {
        ends->doubt = DOUBT_LACKING;
        return;
    }
    /* A fused op gives things that the other release's ops never work out. */
    if (op->status != OP_OK || exemption_of(judge->alignment, op) ||
        (is_library_work && is_carried_at_all(op)))
        return;
    if (!op->counts[OUTPUTS])
        g_array_append_vals(ends->results, &(struct operand_ref){op, OUTPUTS, 0}, 1);
    for (struct operand_ref result = {op, OUTPUTS, 0}; result.position < op->counts[OUTPUTS];
         result.position++)
        if (!loaded_array(result)->is_carried)
            check_result(unmatched, run, result, is_surely_extra, ends);
}

/* The first op of a stretch that a result comes from. */
static const struct op *first_ancestor(struct unmatched *unmatched, const struct op *op)
{
    struct judge *judge = unmatched->judge;
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        const struct op *later = op;
        for (struct operand_ref input = {later, INPUTS, 0}; input.position < later->counts[INPUTS];
             input.position++) {
            const struct op *maker = heritage_of(input).taint.maker;
            if (maker && maker->id < op->id && !exemption_of(judge->alignment, maker) &&
                step_of(maker)->stretch == step_of(op)->stretch) {
                op = maker;
                goes_on = true;
            }
        }
    }
    return op;
}

static void blame_loose_ends(struct unmatched *unmatched, const struct loose_ends ends[RUNS])
{
    struct judge *judge = unmatched->judge;
    const GArray *a = ends[A].results, *b = ends[B].results;
    struct finding finding = {.kind = FINDING_SEQUENCE};
    double error = INFINITY;
    if (a->len && b->len) {
        finding = between(A, g_array_index(a, struct operand_ref, 0),
                          g_array_index(b, struct operand_ref, 0));
        const struct array *x = finding_array(&finding, A), *y = finding_array(&finding, B);
        if (x && y && structure_same_but_for_ones(x, y) && judge_measure(judge, &finding))
            error = a->len == 1 && b->len == 1 ? distance_relative(&finding.distance) : error;
        judge->judgement.worst_error =
            fmax(judge->judgement.worst_error, distance_relative(&finding.distance));
    } else {
        int run = a->len ? A : B;
        finding.ops[run] =
            first_ancestor(unmatched, g_array_index(ends[run].results, struct operand_ref, 0).op);
    }
    struct cause *cause = cause_of(unmatched, &finding);
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < ends[run].results->len; i++) {
            const struct op *op = g_array_index(ends[run].results, struct operand_ref, i).op;
            causes_blame(judge->causes, cause, (struct culprit){op, NULL}, error);
            blame_chain(judge, cause, run, op, error);
        }
        if (finding.ops[run]) {
            causes_blame(judge->causes, cause, (struct culprit){finding.ops[run], NULL}, error);
            if (isfinite(error))
                step_of(finding.ops[run])->error = (float)error;
        }
    }
}

/* As DL4J tries MKL-DNN's convolution, and on some processors falls back on its own. */
static bool is_fallback(const struct judge *judge, int run, const struct op *failed)
{
    const struct op *next = alignment_next_op(judge->alignment, run, failed);
    return exemption_is_library_work(judge->alignment, failed) && next && next->stack &&
           stack_library_goes_on(failed->stack, next->stack);
}

static void judge_failures(struct unmatched *unmatched, const struct stretch *stretch)
{
    struct judge *judge = unmatched->judge;
    struct finding failure = {.kind = FINDING_FAILURE};
    for (guint i = stretch->first; i < stretch->first + stretch->count; i++) {
        const struct step *step = step_at(unmatched, i);
        int run = step->ops[A] ? A : B;
        if (!failure.ops[run] && structure_has_failed(step->ops[run]))
            failure.ops[run] = step->ops[run];
    }
    if (!failure.ops[A] == !failure.ops[B])
        return;
    int run = failure.ops[A] ? A : B;
    const struct op *op = failure.ops[run];
    if (is_fallback(judge, run, op))
        return;
    judge_blame(judge, &failure, NULL);
    for (struct operand_ref input = {op, INPUTS, 0}; input.position < op->counts[INPUTS];
         input.position++)
        causes_find(judge->causes, &failure, NULL)->ancestors |= heritage_of(input).taint.causes;
}

/* Whether the other run died before it could come to these ops. A whole thread may have been due
 * earlier. */
static bool is_unreached(const struct unmatched *unmatched, const struct stretch *stretch, int run,
                         const struct op *first)
{
    const struct judge *judge = unmatched->judge;
    return stretch->last && (judge->dies[!run] || judge->runs[!run]->has_crashed) &&
           (!stretch->is_alone || first->id > unmatched->last_paired[run]);
}

/* What comes of ops whose partners may be lost can be neither blamed nor excused. */
static guint pass_over(struct judge *judge, const struct stretch *stretch)
{
    for (guint i = stretch->first; i < stretch->first + stretch->count; i++) {
        const struct op *op = step_op(alignment_step(judge->alignment, i));
        for (struct operand_ref result = {op, OUTPUTS, 0}; result.position < op->counts[OUTPUTS];
             result.position++)
            *taint_of(result) = (struct taint){.absolute = INFINITY, .differs = true};
        judge_count_doubt(judge, DOUBT_LACKING);
    }
    return stretch->count;
}

guint unmatched_judge(struct unmatched *unmatched, guint index)
{
    struct judge *judge = unmatched->judge;
    const struct stretch *stretch =
        &g_array_index(judge->alignment->stretches, struct stretch, index);
    if (stretch_is_lost(judge->alignment, stretch))
        return pass_over(judge, stretch);
    struct finding first = {.kind = FINDING_SEQUENCE};
    alignment_first_ops(judge->alignment, stretch, first.ops);
    finding_keep_first(&judge->judgement.first_structure, &first, FINDING_SEQUENCE);
    guint end = stretch->first + stretch->count;
    if (first.ops[A] && first.ops[B] && judge->alignment->between_releases)
        parting_judge_java_inputs(judge, stretch);
    for (guint i = stretch->first; i < end; i++)
        equivalence_expect(judge, step_at(unmatched, i)->ops[A] ? A : B,
                           step_op(step_at(unmatched, i)));
    judge_failures(unmatched, stretch);

    g_autoptr(GArray) a = g_array_new(FALSE, FALSE, sizeof(struct operand_ref));
    g_autoptr(GArray) b = g_array_new(FALSE, FALSE, sizeof(struct operand_ref));
    struct loose_ends ends[RUNS] = {{.results = a}, {.results = b}};
    bool is_surely_extra = stretch->last && (!first.ops[A] || !first.ops[B]);
    for (guint i = stretch->first; i < end; i++) {
        int run = step_at(unmatched, i)->ops[A] ? A : B;
        ends[run].doubt = DOUBT_NONE;
        if (first.ops[run] && is_unreached(unmatched, stretch, run, first.ops[run])) {
            ends[run].doubt = DOUBT_UNVERIFIED;
            judge->part.is_incomplete = true;
        } else if (first.ops[!run] ||
                   !exemption_lends_shape(judge->alignment, run, step_op(step_at(unmatched, i)))) {
            check_op(unmatched, run, step_op(step_at(unmatched, i)), is_surely_extra, &ends[run]);
        }
        judge_count_doubt(judge, ends[run].doubt);
    }
    if (a->len || b->len)
        blame_loose_ends(unmatched, ends);
    return stretch->count;
}
