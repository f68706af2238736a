#include "analysis/judge/judge_internal.h"

#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"
#include "analysis/judge/java_values.h"
#include "analysis/judge/placement.h"
#include "analysis/judge/unmatched.h"
#include "analysis/ops/semantics.h"

#include <math.h>

bool judge_measure(struct judge *judge, struct finding *finding)
{
    const struct array *a = finding_array(finding, A), *b = finding_array(finding, B);
    if (!a || !b)
        finding->distance = (struct distance){.evidence = EVIDENCE_NONE};
    else if (a->missing == MISSING_ABSENT)
        finding->distance = (struct distance){.evidence = EVIDENCE_SAME_BITS};
    else
        finding->distance = distances_between(judge->distances, a, b);
    judge->judgement.estimated |= finding->distance.evidence == EVIDENCE_SKETCHES;
    return finding->distance.evidence != EVIDENCE_NONE;
}

bool judge_is_past_tolerance(const struct judge *judge, const struct finding *arrays)
{
    return distance_differs(&arrays->distance) &&
           distance_is_past(&arrays->distance, finding_array(arrays, A)->layout, &judge->tolerance);
}

void judge_note(struct judge *judge, const struct finding *arrays, cause_set causes,
                bool is_residue)
{
    const struct distance *distance = &arrays->distance;
    bool is_measured = distance->evidence != EVIDENCE_NONE;
    struct taint taint = {
        .causes = causes,
        .absolute = is_measured ? (float)distance->absolute : INFINITY,
        .differs = true,
        .is_estimated = distance->evidence != EVIDENCE_VALUES,
        .is_residue = is_residue,
    };
    for (int run = A; run < RUNS; run++) {
        if (!finding_array(arrays, run))
            continue;
        *taint_of(arrays->slots[run]) = taint;
        if (arrays->slots[run].side == OUTPUTS && loaded_array(arrays->slots[run])->survives)
            judge->used |= causes;
    }
    judge->part_causes |= causes;
    judge->part.has_noise = true;
    if (!is_measured || is_residue)
        return;
    struct judgement *judgement = &judge->judgement;
    judgement->worst_error = fmax(judgement->worst_error, distance_relative(distance));
    if (causes)
        return;
    judgement->worst_noise = fmax(judgement->worst_noise, distance_relative(distance));
    if (!judge_is_past_tolerance(judge, arrays))
        return;
    finding_keep_first(&judgement->jump, arrays, FINDING_ROUNDING);
    judge->part.has_jump = true;
}

cause_set judge_blame(struct judge *judge, const struct finding *finding, const char *argument)
{
    struct cause *cause =
        causes_add(judge->causes, finding, argument, judge->steps_before + judge->now);
    bool is_measured =
        distance_differs(&finding->distance) && finding->distance.evidence != EVIDENCE_HASHES;
    causes_blame(judge->causes, cause, (struct culprit){finding_op(finding), argument},
                 is_measured              ? distance_relative(&finding->distance)
                 : finding->replay.result ? finding->replay.error
                                          : INFINITY);
    if (finding->kind == FINDING_FAILURE || finding->kind == FINDING_SHAPES) {
        judge->structural |= cause->bit;
        judge->used |= cause->bit;
        finding_keep_first(&judge->judgement.first_structure, finding, finding->kind);
    }
    return cause->bit;
}

void judge_count_doubt(struct judge *judge, enum doubt doubt)
{
    judge->judgement.unverified += doubt != DOUBT_NONE;
    judge->judgement.unshown += doubt == DOUBT_UNSHOWN;
    judge->judgement.lacking += doubt == DOUBT_LACKING;
    judge->part.is_incomplete |= doubt >= DOUBT_UNSHOWN;
}

struct operand judge_operand(struct operand_ref input)
{
    return error_bound_operand(input.op, input.position, ref_array(input)->fingerprint);
}

/* What made an op fail is what it was given, so those are judged first. */
static void judge_failure(struct judge *judge, struct pair *pair)
{
    const struct op *const *ops = pair->step->ops;
    struct finding failure = {.kind = FINDING_FAILURE, .ops = {ops[A], ops[B]}};
    if (!ops[A]->partial && !ops[B]->partial)
        failure.argument = arguments_first_difference(ops, &failure.argument_index);
    cause_set own = judge_blame(judge, &failure, NULL);
    causes_find(judge->causes, &failure, NULL)->ancestors |= pair->causes;
    pair->causes |= own;
    for (unsigned i = 0; i < MAX(ops[A]->counts[OUTPUTS], ops[B]->counts[OUTPUTS]); i++) {
        struct finding output = finding_about_array(FINDING_NONE, ops, OUTPUTS, i);
        judge_note(judge, &output, pair->causes, false);
    }
}

static bool works_in_place(const struct op *op)
{
    const struct array *output = op->arrays[OUTPUTS], *input = op->arrays[INPUTS];
    return output && input && view_range(input).low == view_range(output).low;
}

static void verify(struct judge *judge, struct pair *pair)
{
    const struct op *const *ops = pair->step->ops;
    struct finding finding = {FINDING_OUTPUTS,
                              {ops[A], ops[B]},
                              .replay = judge->verifier->verify(judge->verifier, judge->runs, ops)};
    if (finding.replay.result == VERIFIED_NOTHING)
        return;
    pair->doubt = DOUBT_NONE;
    judge->judgement.replayed++;
    if (finding.replay.result == VERIFIED_SAME)
        return;
    cause_set cause = judge_blame(judge, &finding, NULL);
    pair->causes |= cause;
    judge->used |= cause;
    for (int run = A; run < RUNS; run++)
        for (struct operand_ref result = {ops[run], OUTPUTS, 0};
             result.position < ops[run]->counts[OUTPUTS]; result.position++)
            taint_of(result)->causes |= taint_of(result)->differs ? cause : 0;
}

static void judge_pair(struct judge *judge, struct step *step)
{
    struct judgement *judgement = &judge->judgement;
    const struct op *a = step->ops[A], *b = step->ops[B];
    if (step->moved)
        finding_keep_first(&judgement->first_structure, &(struct finding){.ops = {a, b}},
                           FINDING_SEQUENCE);
    bool is_whole = !a->partial && !b->partial;
    struct pair pair = {.step = step, .is_swapped = judge_inputs_are_swapped(step->ops)};
    if (!is_whole || a->status == OP_UNFINISHED || b->status == OP_UNFINISHED)
        pair.doubt = DOUBT_LACKING;
    g_array_set_size(judge->operands, 0);
    unsigned inputs = is_whole ? MAX(a->counts[INPUTS], b->counts[INPUTS])
                               : MIN(a->counts[INPUTS], b->counts[INPUTS]);
    for (unsigned position = 0; position < inputs; position++)
        judge_input(judge, &pair, position);
    if (pair.causes && !works_in_place(a))
        judge->used |= pair.causes;

    enum doubt of_inputs = pair.doubt;
    pair.doubt = pair.doubt == DOUBT_UNVERIFIED ? DOUBT_NONE : pair.doubt;
    if (a->status != b->status && (structure_has_failed(a) || structure_has_failed(b)))
        judge_failure(judge, &pair);
    else
        judge_results(judge, &pair);
    if (pair.doubt == DOUBT_UNVERIFIED && judge->verifier)
        verify(judge, &pair);
    judgement->unverified_pairs += pair.doubt != DOUBT_NONE;
    judge->latest[A] = judge->latest[B] = pair.causes;
    judge->last_pairs[judgement->pairs++ % LAST_PAIRS] = a;
    judge_count_doubt(judge, MAX(pair.doubt, of_inputs));
}

static void judge_exit(struct judge *judge)
{
    int a = log_reader_run(judge->runs[A]->reader)->exit_status;
    int b = log_reader_run(judge->runs[B]->reader)->exit_status;
    if (a == b || a == NO_EXIT_STATUS || b == NO_EXIT_STATUS)
        return;
    struct finding exit = {.kind = FINDING_EXIT};
    int64_t pairs = judge->judgement.pairs;
    for (int64_t i = pairs; i-- > MAX(0, pairs - LAST_PAIRS) && !exit.slots[A].op;) {
        const struct step *step = step_of(judge->last_pairs[i % LAST_PAIRS]);
        if (i == pairs - 1)
            memcpy(exit.ops, step->ops, sizeof exit.ops);
        for (enum side side = SIDES; side-- > INPUTS && !exit.slots[A].op;)
            memcpy(exit.slots, structure_other_shapes(step->ops, side).slots, sizeof exit.slots);
    }
    g_autofree char *statuses = g_strdup_printf("status %d against %d", a, b);
    struct cause *cause = causes_add(judge->causes, &exit, NULL, judge->steps_before);
    causes_blame(judge->causes, cause, (struct culprit){NULL, g_intern_string(statuses)}, INFINITY);
    cause->ancestors = (a ? judge->latest[A] : 0) | (b ? judge->latest[B] : 0);
}

struct judge *judge_new(struct alignment *alignment, const struct tolerance *tolerance,
                        struct verifier *verifier)
{
    struct judge *judge = g_new(struct judge, 1);
    *judge = (struct judge){
        .runs = alignment->runs,
        .alignment = alignment,
        .tolerance = *tolerance,
        .verifier = verifier,
        .values = value_cache_new(alignment->runs),
        .causes = causes_new(),
        .links = links_new(),
        .placements = placements_new(),
        .operands = g_array_new(FALSE, FALSE, sizeof(struct operand)),
        .arguments = g_array_new(FALSE, FALSE, sizeof(struct argument_place)),
        .harmless = g_hash_table_new(NULL, NULL),
    };
    judge->distances = distances_new(judge->runs, judge->values);
    judge->java_values = java_values_new(judge);
    judge->unmatched = unmatched_new(judge);
    return judge;
}

void judge_begin_part(struct judge *judge, const bool dies[RUNS])
{
    memcpy(judge->dies, dies, sizeof judge->dies);
}

void judge_steps(struct judge *judge)
{
    const struct alignment *alignment = judge->alignment;
    links_update(judge->links, alignment);
    placements_reset(judge->placements);
    unmatched_update(judge->unmatched);
    for (judge->now = 0; judge->now < alignment->settled;) {
        struct step *step = alignment_step(alignment, judge->now);
        if (step->stretch) {
            judge->now += unmatched_judge(judge->unmatched, step->stretch - 1);
            judge->part.has_noise = true;
        } else {
            judge_pair(judge, step);
            judge->now++;
        }
    }
    judge->steps_before += alignment->settled;
    judge->now = 0;
    for (guint i = 0; i < alignment->settled; i++)
        for (int run = A; run < RUNS; run++)
            if (alignment_step(alignment, i)->ops[run])
                loaded(alignment_step(alignment, i)->ops[run])->is_judged = true;
}

struct part_judgement judge_end_part(struct judge *judge)
{
    struct part_judgement part = judge->part;
    part.causes = causes_end_part(judge->causes, judge->part_causes);
    /* The last bit stands for many causes, so one that is only inherited cannot be named. */
    cause_set unnamed = judge->part_causes;
    for (guint i = 0; i < part.causes->len; i++)
        unnamed &= ~((const struct cause *)part.causes->pdata[i])->bit;
    part.is_incomplete |= unnamed != 0;
    judge->part = (struct part_judgement){0};
    judge->part_causes = 0;
    return part;
}

void judge_keep_ops(struct judge *judge)
{
    for (int run = A; run < RUNS; run++)
        links_keep(judge->links, judge->runs[run], run);
    for (int i = 0; i < LAST_PAIRS; i++)
        loaded_op_keep(judge->last_pairs[i]);
    finding_keep_ops(&judge->judgement.first_bits);
    finding_keep_ops(&judge->judgement.first_structure);
    finding_keep_ops(&judge->judgement.jump);
    causes_keep_ops(judge->causes);
    java_values_keep_ops(judge->java_values);
}

struct judgement judge_finish(struct judge *judge, bool compares_exits)
{
    if (compares_exits)
        judge_exit(judge);
    struct judgement judgement = judge->judgement;
    judgement.causes = causes_finish(judge->causes, judge->used);
    unmatched_free(judge->unmatched);
    java_values_free(judge->java_values);
    distances_free(judge->distances);
    value_cache_free(judge->values);
    links_free(judge->links);
    placements_free(judge->placements);
    g_array_unref(judge->operands);
    g_array_unref(judge->arguments);
    g_hash_table_unref(judge->harmless);
    g_free(judge);
    return judgement;
}
