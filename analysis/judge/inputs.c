/* An input may differ only as far as what it came from does. */
#include "analysis/align/similarity.h"
#include "analysis/compare/structure.h"
#include "analysis/judge/exemptions.h"
#include "analysis/judge/java_values.h"
#include "analysis/judge/provenance.h"
#include "analysis/judge/unmatched.h"
#include "analysis/ops/semantics.h"

#include <math.h>

/* Errors are kept as floats; and those of sketches are estimates, each good to a factor of two. */
#define SLACK 1.01
#define ESTIMATED_SLACK 16
/* Two inputs have changed places if they are this much closer crosswise. */
#define SWAPPED_SHARE 0.01

/* Most inputs have one source. */
static float add_errors(float sum, float error)
{
    return sum ? hypotf(sum, error) : error;
}

struct heritage heritage_of(struct operand_ref input)
{
    struct heritage heritage = {.taint.is_residue = true};
    struct taint *all = &heritage.taint;
    guint count;
    const struct link *sources = links_of(input, &count);
    for (guint i = 0; i < count; i++) {
        /* A number from Java is a new one each time, even if it lies where the last one did. */
        if (sources[i].relation == RELATION_CHANGED ||
            (sources[i].source.side == INPUTS && ref_array(input)->layout->length == 1))
            continue;
        const struct taint *own = taint_of(sources[i].source);
        heritage.has_writer |= sources[i].source.side == OUTPUTS;
        heritage.may_be_stale |=
            sources[i].relation == RELATION_PART && !ref_array(input)->buffer_bytes;
        all->causes |= own->causes;
        all->absolute = add_errors(all->absolute, own->absolute);
        all->rounding = add_errors(all->rounding, own->rounding);
        all->epsilon = fmaxf(all->epsilon, own->epsilon);
        all->differs |= own->differs;
        all->is_estimated |= own->is_estimated;
        all->is_residue &= own->is_residue || !own->differs;
        all->may_flip |= own->may_flip;
        if (own->maker && (!all->maker || own->is_one_step > all->is_one_step)) {
            all->maker = own->maker;
            all->is_one_step = own->is_one_step;
        }
    }
    all->is_residue &= all->differs;
    return heritage;
}

/* A view with a stride of 0 has each error several times. */
static double repeats_in(const struct layout *layout)
{
    double repeats = 1;
    for (int i = 0; i < layout->rank; i++)
        repeats *= layout->strides[i] ? 1 : (double)layout->shape[i];
    return repeats;
}

static bool is_inherited(const struct judge *judge, const struct finding *input,
                         const struct heritage heritage[RUNS])
{
    const struct layout *layout = finding_array(input, A)->layout;
    double resolution = judge->tolerance.resolution * sqrt((double)layout->length);
    for (int run = A; run < RUNS; run++) {
        const struct taint *taint = &heritage[run].taint;
        bool is_estimated = taint->is_estimated || input->distance.evidence != EVIDENCE_VALUES;
        double allowed = taint->absolute * (is_estimated ? ESTIMATED_SLACK : SLACK) *
                         sqrt(repeats_in(finding_array(input, run)->layout));
        if (taint->differs && input->distance.absolute <= allowed + resolution)
            return true;
    }
    return resolution > 0 && input->distance.absolute <= resolution;
}

/* Where an input's values come from, if copies are followed back. */
struct origin {
    const struct op *op;      /* that computed them; NULL if Java did */
    const struct op *changed; /* whose result Java has changed into them */
    const struct op *copier; /* the last op with no partner that put them there, other than a dup */
};

static bool has_no_partner(const struct op *op)
{
    const struct step *step = step_of(op);
    return step && !step_is_pair(step);
}

/* Of an input's several sources, the latest that has no partner; or else the latest. */
static const struct link *main_source(struct operand_ref input)
{
    guint count;
    const struct link *sources = links_of(input, &count);
    for (guint i = 0; i < count; i++)
        if (sources[i].source.side == OUTPUTS && has_no_partner(sources[i].source.op))
            return &sources[i];
    return sources;
}

static struct origin origin_of(struct operand_ref input)
{
    struct origin origin = {0};
    for (;;) {
        const struct link *source = main_source(input);
        if (!source)
            return origin;
        input = source->source;
        if (source->relation == RELATION_CHANGED) {
            origin.changed = input.side == OUTPUTS ? input.op : NULL;
            return origin;
        }
        if (input.side == INPUTS)
            continue;
        bool is_unpaired = has_no_partner(input.op);
        int copied = is_unpaired || semantics_of(input.op->name)->op_class == CLASS_COPIES
                         ? exemption_copied_input(input.op)
                         : -1;
        if (copied < 0) {
            origin.op = input.op;
            return origin;
        }
        if (is_unpaired && !origin.copier && !exemption_makes_array(input.op))
            origin.copier = input.op;
        input = (struct operand_ref){input.op, INPUTS, copied};
    }
}

/* Tells an input that came from other ops from one that Java made or changed. */
static void name_origins(struct finding *input, const struct origin origins[RUNS])
{
    bool is_outside = !origins[A].op && !origins[B].op;
    for (int run = A; run < RUNS; run++) {
        const struct step *step = origins[run].op ? step_of(origins[run].op) : NULL;
        const struct op *partner = step ? step->ops[!run] : NULL;
        is_outside |= partner && (partner == origins[!run].op || partner == origins[!run].changed);
    }
    input->kind = is_outside ? FINDING_OUTSIDE : FINDING_SOURCE;
    for (int run = A; run < RUNS && !is_outside; run++)
        input->origins[run] = origins[run].op;
}

static const char *name_of_input(unsigned position)
{
    char name[32];
    g_snprintf(name, sizeof name, "input %u", position);
    return g_intern_string(name);
}

static cause_set blame_input(struct judge *judge, struct pair *pair, const struct finding *input)
{
    pair->is_cause = true;
    return judge_blame(judge, input, name_of_input(input->slots[A].position));
}

/* Nothing in its memory accounts for it. */
static cause_set explain_by_java(struct judge *judge, struct pair *pair, struct finding *input)
{
    /* Its maker may be lost from both logs. */
    if (loaded_run_lacks(judge->runs[A], NO_OP, input->ops[A]->id) &&
        loaded_run_lacks(judge->runs[B], NO_OP, input->ops[B]->id)) {
        pair->doubt = DOUBT_LACKING;
        return 0;
    }
    struct origin origins[RUNS] = {origin_of(input->slots[A]), origin_of(input->slots[B])};
    for (int run = A; run < RUNS; run++)
        if (!origins[!run].op && heritage_of(input->slots[run]).may_be_stale)
            origins[run] = (struct origin){0};
    name_origins(input, origins);
    finding_keep_first(&judge->judgement.first_bits, input, input->kind);
    cause_set causes = 0;
    enum java_source source =
        causes_find(judge->causes, input, name_of_input(input->slots[A].position))
            ? JAVA_OWN
            : java_values_explain(judge->java_values, input, &causes);
    if (source == JAVA_OWN && (origins[A].copier || origins[B].copier))
        return unmatched_blame_makers(judge->unmatched, input,
                                      (struct heritage[]){{.taint.maker = origins[A].copier},
                                                          {.taint.maker = origins[B].copier}});
    if (source == JAVA_OWN)
        return blame_input(judge, pair, input);
    if (source == JAVA_UNSHOWN)
        pair->doubt = MAX(pair->doubt, DOUBT_UNSHOWN);
    return causes;
}

void judge_inputs_from_java(struct judge *judge, struct finding *inputs)
{
    struct pair pair = {0};
    cause_set causes = explain_by_java(judge, &pair, inputs);
    judge_note(judge, inputs, causes, false);
    judge->used |= causes;
    judge_count_doubt(judge, pair.doubt);
}

static void judge_other_shape(struct judge *judge, struct pair *pair, struct finding *input)
{
    struct heritage heritage[RUNS] = {0};
    for (int run = A; run < RUNS; run++)
        if (finding_array(input, run))
            heritage[run] = heritage_of(input->slots[run]);
    /* Other values give another shape only by way of an op, which is then blamed for it. */
    cause_set causes = (heritage[A].taint.causes | heritage[B].taint.causes);
    input->kind = FINDING_SHAPES;
    if (!(causes & judge->structural) && !(pair->causes & judge->structural))
        causes |= heritage[A].taint.maker || heritage[B].taint.maker
                      ? unmatched_blame_makers(judge->unmatched, input, heritage)
                      : blame_input(judge, pair, input);
    judge_note(judge, input, causes | (pair->causes & judge->structural), false);
    pair->causes |= causes;
    pair->has_other_shapes = true;
}

static cause_set explain(struct judge *judge, struct pair *pair, struct finding *input,
                         bool *is_residue)
{
    struct heritage heritage[RUNS] = {heritage_of(input->slots[A]), heritage_of(input->slots[B])};
    for (int run = A; run < RUNS; run++)
        if (heritage[run].may_be_stale && !heritage[!run].has_writer)
            heritage[run] = (struct heritage){0};
    cause_set causes = heritage[A].taint.causes | heritage[B].taint.causes;
    *is_residue = heritage[A].taint.is_residue || heritage[B].taint.is_residue;
    if (heritage[A].taint.maker || heritage[B].taint.maker)
        return causes | unmatched_meet(judge->unmatched, input, heritage, &pair->doubt);
    if (is_inherited(judge, input, heritage) && (!causes || provenance_agrees(input)))
        return causes;
    *is_residue = false;
    return causes | explain_by_java(judge, pair, input);
}

/* Such as a limit that nothing reaches. Like an argument, it counts only by what it changes. */
static bool is_idle_number(struct judge *judge, const struct finding *input)
{
    const struct op *a = input->ops[A], *b = input->ops[B];
    if (finding_array(input, A)->layout->length != 1 || a->status != OP_OK || b->status != OP_OK ||
        a->counts[OUTPUTS] != 1 || b->counts[OUTPUTS] != 1)
        return false;
    struct finding output = finding_about_array(FINDING_NONE, input->ops, OUTPUTS, 0);
    return structure_same_but_for_ones(a->arrays[OUTPUTS], b->arrays[OUTPUTS]) &&
           judge_measure(judge, &output) && !distance_differs(&output.distance) &&
           !heritage_of(input->slots[A]).has_writer && !heritage_of(input->slots[B]).has_writer;
}

static bool is_overwritten(const struct op *op, const struct array *input)
{
    return op->counts[OUTPUTS] && view_overlap(input, op->arrays[OUTPUTS]);
}

bool judge_inputs_are_swapped(const struct op *const ops[RUNS])
{
    if (ops[A]->counts[INPUTS] != 2 || ops[B]->counts[INPUTS] != 2)
        return false;
    const struct array *a = ops[A]->arrays[INPUTS], *b = ops[B]->arrays[INPUTS];
    double straight = 0, crossed = 0;
    for (int i = 0; i < 2; i++)
        straight += similarity_of_arrays(&a[i], &b[i]);
    if (straight == 0 || !(semantics_of(ops[A]->name)->traits & TRAIT_COMMUTES))
        return false;
    for (int i = 0; i < 2; i++) {
        /* x += y and y += x change other arrays. */
        if (!structure_same_but_for_ones(&a[i], &b[!i]) || is_overwritten(ops[A], &a[i]) ||
            is_overwritten(ops[B], &b[i]))
            return false;
        crossed += similarity_of_arrays(&a[i], &b[!i]);
    }
    return crossed < SWAPPED_SHARE * straight;
}

void judge_input(struct judge *judge, struct pair *pair, unsigned position)
{
    struct finding input = finding_about_array(FINDING_NONE, pair->step->ops, INPUTS, position);
    input.slots[B].position = pair->is_swapped ? !position : position;
    const struct array *a = finding_array(&input, A), *b = finding_array(&input, B);
    if (!a || !b || (a->layout != b->layout && !structure_same_but_for_ones(a, b))) {
        judge_other_shape(judge, pair, &input);
        return;
    }
    enum reading reading = semantics_reading(input.ops[A], position);
    /* What may be garbage counts only if earlier ops made it differ. */
    if (reading == IGNORES || (reading == MAY_READ && !heritage_of(input.slots[A]).has_writer))
        return;
    if (!judge_measure(judge, &input))
        pair->doubt = DOUBT_LACKING;
    if (!a->layout)
        return;
    struct operand operand = judge_operand(input.slots[A]);
    operand.b_position = input.slots[B].position;
    if (distance_differs(&input.distance) && is_idle_number(judge, &input)) {
        finding_keep_first(&judge->judgement.first_bits, &input, FINDING_OUTSIDE);
    } else if (reading == MAY_READ && distance_differs(&input.distance)) {
        struct heritage heritage = heritage_of(input.slots[A]);
        operand.absolute = fmin(input.distance.absolute, SLACK * heritage.taint.absolute);
    } else if (distance_differs(&input.distance)) {
        operand.causes = explain(judge, pair, &input, &operand.is_residue);
        operand.norm = input.distance.norm;
        operand.absolute = input.distance.absolute;
        operand.relative = error_bound_measure(&input.distance);
        judge_note(judge, &input, operand.causes, operand.is_residue);
        pair->causes |= operand.causes;
    } else if (input.distance.evidence == EVIDENCE_NONE) {
        operand.absolute = operand.relative = INFINITY;
    } else if (judge->alignment->stretches->len) {
        unmatched_meet_equal(judge->unmatched, &input);
    }
    g_array_append_val(judge->operands, operand);
}
