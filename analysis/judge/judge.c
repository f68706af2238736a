#include "analysis/judge/judge_internal.h"

#include "analysis/compare/arguments.h"
#include "analysis/compare/structure.h"
#include "analysis/judge/java_values.h"
#include "analysis/judge/unmatched.h"
#include "analysis/ops/semantics.h"

#include <math.h>

/* How many of the last pairs are searched for a change of shape that a run may have died of. */
enum { LAST_PAIRS = 8 };

static gpointer link_b(gpointer alignment)
{
    return links_new(alignment, B);
}

const struct links *judge_links(struct judge *judge, int run)
{
    if (!judge->links[A]) {
        GThread *other = g_thread_new("oplog-flow", link_b, judge->alignment);
        judge->links[A] = links_new(judge->alignment, A);
        judge->links[B] = g_thread_join(other);
        for (int each = A; each < RUNS; each++)
            judge->taints[each] = g_new0(struct taint, links_count(judge->links[each]) + 1);
    }
    return judge->links[run];
}

struct taint *judge_taint(struct judge *judge, int run, struct slot slot)
{
    guint number = links_number(judge_links(judge, run), slot);
    return &judge->taints[run][number];
}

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
        *judge_taint(judge, run, arrays->slots[run]) = taint;
        if (arrays->slots[run].side == OUTPUTS &&
            links_survives(judge->links[run], arrays->slots[run]))
            judge->used |= causes;
    }
    if (!is_measured || is_residue)
        return;
    struct judgement *judgement = &judge->judgement;
    judgement->worst_error = fmax(judgement->worst_error, distance_relative(distance));
    if (causes)
        return;
    judgement->worst_noise = fmax(judgement->worst_noise, distance_relative(distance));
    if (judge_is_past_tolerance(judge, arrays))
        finding_keep_first(&judgement->jump, arrays, FINDING_ROUNDING);
}

cause_set judge_blame(struct judge *judge, const struct finding *finding, const char *argument)
{
    struct cause *cause = causes_add(judge->causes, finding, argument, judge->now);
    bool is_measured =
        distance_differs(&finding->distance) && finding->distance.evidence != EVIDENCE_HASHES;
    causes_blame(judge->causes, cause, (struct culprit){finding_op(finding), argument},
                 is_measured ? distance_relative(&finding->distance) : INFINITY);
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
}

struct operand judge_operand(const struct judge *judge, int run, struct slot input)
{
    return error_bound_operand(input.op, input.position,
                               trace_fingerprint(judge->traces[run], slot_array(input)));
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

static void judge_pair(struct judge *judge, struct step *step)
{
    struct judgement *judgement = &judge->judgement;
    const struct op *a = step->ops[A], *b = step->ops[B];
    if (step->moved)
        finding_keep_first(&judgement->first_structure, &(struct finding){.ops = {a, b}},
                           FINDING_SEQUENCE);
    bool is_whole = !a->partial && !b->partial;
    struct pair pair = {.step = step, .is_swapped = judge_inputs_are_swapped(judge, step->ops)};
    if (!is_whole || a->status == OP_UNFINISHED || b->status == OP_UNFINISHED)
        pair.doubt = DOUBT_LACKING;
    g_array_set_size(judge->operands, 0);
    unsigned inputs = is_whole ? MAX(a->counts[INPUTS], b->counts[INPUTS])
                               : MIN(a->counts[INPUTS], b->counts[INPUTS]);
    for (unsigned position = 0; position < inputs; position++)
        judge_input(judge, &pair, position);
    if (pair.causes && !works_in_place(a))
        judge->used |= pair.causes;

    if (a->status != b->status && (structure_has_failed(a) || structure_has_failed(b)))
        judge_failure(judge, &pair);
    else
        judge_results(judge, &pair);
    judge->latest[A] = judge->latest[B] = pair.causes;
    judgement->pairs++;
    judge_count_doubt(judge, pair.doubt);
}

static void judge_exit(struct judge *judge)
{
    int a = log_reader_run(judge->traces[A]->reader)->exit_status;
    int b = log_reader_run(judge->traces[B]->reader)->exit_status;
    if (a == b || a == NO_EXIT_STATUS || b == NO_EXIT_STATUS)
        return;
    struct finding exit = {.kind = FINDING_EXIT};
    const GArray *steps = judge->alignment->steps;
    for (guint i = steps->len, seen = 0; i-- > 0 && seen < LAST_PAIRS && !exit.slots[A].op;) {
        const struct step *step = &g_array_index(steps, struct step, i);
        if (!step_is_pair(step))
            continue;
        if (!seen++)
            memcpy(exit.ops, step->ops, sizeof exit.ops);
        for (enum side side = SIDES; side-- > INPUTS && !exit.slots[A].op;)
            memcpy(exit.slots, structure_other_shapes(step->ops, side).slots, sizeof exit.slots);
    }
    g_autofree char *statuses = g_strdup_printf("status %d against %d", a, b);
    struct cause *cause = causes_add(judge->causes, &exit, NULL, steps->len);
    causes_blame(judge->causes, cause, (struct culprit){NULL, g_intern_string(statuses)}, INFINITY);
    cause->ancestors = (a ? judge->latest[A] : 0) | (b ? judge->latest[B] : 0);
}

struct judgement judge_runs(struct trace *const traces[RUNS], struct alignment *alignment,
                            const struct tolerance *tolerance)
{
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(struct operand));
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(struct argument_place));
    g_autoptr(GHashTable) harmless = g_hash_table_new(NULL, NULL);
    struct judge judge = {
        .traces = traces,
        .alignment = alignment,
        .tolerance = *tolerance,
        .values = value_cache_new(traces),
        .causes = causes_new(),
        .operands = operands,
        .arguments = arguments,
        .harmless = harmless,
    };
    judge.distances = distances_new(traces, judge.values);
    judge.java_values = java_values_new(&judge);
    judge.unmatched = unmatched_new(&judge);
    while (judge.now < alignment->steps->len) {
        struct step *step = &g_array_index(alignment->steps, struct step, judge.now);
        if (step->stretch) {
            judge.now += unmatched_judge(judge.unmatched, step->stretch - 1);
        } else {
            judge_pair(&judge, step);
            judge.now++;
        }
    }
    judge_exit(&judge);

    judge.judgement.causes = causes_finish(judge.causes, judge.used);
    unmatched_free(judge.unmatched);
    java_values_free(judge.java_values);
    distances_free(judge.distances);
    value_cache_free(judge.values);
    for (int run = A; run < RUNS; run++) {
        g_clear_pointer(&judge.links[run], links_free);
        g_free(judge.taints[run]);
    }
    return judge.judgement;
}
