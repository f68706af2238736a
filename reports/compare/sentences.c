#include "reports/compare/sentences.h"

#include "analysis/compare/structure.h"
#include "analysis/ops/semantics.h"
#include "base/text.h"
#include "reports/common/scope_text.h"

#include <inttypes.h>

static const char *const run_names[RUNS] = {"A", "B"};

void sentence_append_op(GString *text, const struct op *op)
{
    const struct frame *frame = stack_headline(op->stack);
    g_string_append(text, op->name);
    g_autofree char *place = scope_place_text(op->scope), *scope = scope_text(op);
    /* Every op of a model has the same line, and its layer says more. */
    if (frame && frame->file && !place)
        g_string_append_printf(text, " at %s:%" PRId64 "%s", frame->file, frame->line,
                               scope ? "," : "");
    if (scope)
        g_string_append_printf(text, " %s", scope);
}

/* As the subject of a sentence. */
static void append_subject(GString *text, const struct op *op)
{
    g_autofree char *scope = scope_text(op);
    sentence_append_op(text, op);
    g_string_append(text, scope ? "," : "");
}

static void append_method(GString *text, const struct frame *frame)
{
    const char *dot = strrchr(frame->class_name, '.');
    g_string_append_printf(text, "%s.%s", dot ? dot + 1 : frame->class_name, frame->method);
}

/* The library's method that the user called, if the op is not one that the user asked for. */
static const struct frame *call_of(const struct op *op)
{
    return op && stack_caller(op->stack) && stack_is_in_library(op->stack)
               ? stack_frame(op->stack, op->stack->caller - 1)
               : NULL;
}

static void append_calls(GString *text, const struct cause *cause)
{
    enum { SHOWN_CALLS = 3 };
    const struct frame *calls[SHOWN_CALLS + 1] = {call_of(finding_op(&cause->finding))};
    size_t count = !!calls[0];
    for (guint i = 0; i < cause->culprits->len && count < SHOWN_CALLS; i++) {
        calls[count] = call_of(g_array_index(cause->culprits, struct culprit, i).op);
        size_t same = 0;
        while (calls[count] && (calls[same]->method != calls[count]->method ||
                                calls[same]->class_name != calls[count]->class_name))
            same++;
        count += calls[count] && same == count;
    }
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, i == 0 ? ", in " : i + 1 < count ? ", " : " and ");
        append_method(text, calls[i]);
    }
}

static void append_argument(GString *text, const struct finding *finding)
{
    if (g_str_equal(finding->argument, "rng")) {
        g_string_append(text, finding->has_clock_seed
                                  ? " draws from a generator that was seeded from the clock (call "
                                    "Nd4j.getRandom().setSeed() "
                                    "on its thread first, or give the network a seed())"
                                  : " draws from a generator in another state");
        return;
    }
    g_string_append_printf(
        text, " is given other arguments: %s is ",
        semantics_argument_name(finding_op(finding), finding->argument, finding->argument_index));
    for (int run = A; run < RUNS; run++) {
        struct elements list = finding_argument(finding, run);
        if (finding->argument_index < list.length)
            elements_append_text(text, &list, finding->argument_index);
        else
            g_string_append(text, "absent");
        g_string_append(text, run == A ? " against " : "");
    }
}

/* False if it is no single number, or is not known. */
static bool append_scalars(GString *text, const struct finding *finding)
{
    double numbers[RUNS];
    for (int run = A; run < RUNS; run++) {
        const struct array *array = finding_array(finding, run);
        const struct fingerprint *known = array->fingerprint;
        if (!known || !known->has_numbers || array->layout->length != 1)
            return false;
        numbers[run] = known->min;
    }
    g_string_append(text, " is given another number by Java: ");
    for (int run = A; run < RUNS; run++) {
        number_append_text(text, numbers[run], finding_array(finding, run)->layout->dtype);
        g_string_append(text, run == A ? " against " : "");
    }
    return true;
}

static void append_shapes(GString *text, const struct finding *finding)
{
    for (int run = A; run < RUNS; run++) {
        const struct array *array = finding_array(finding, run),
                           *other = finding_array(finding, !run);
        const struct layout *layout = array ? array->layout : NULL;
        if (layout && other && other->layout && other->layout->dtype != layout->dtype)
            g_string_append_printf(text, "%s ", layout->dtype->name);
        if (layout)
            layout_append_list(text, layout->shape, layout->rank);
        else
            g_string_append(text, "none");
        g_string_append(text, run == A ? " against " : "");
    }
}

/* False unless the arrays differ only in where they start. */
static bool append_places(GString *text, const struct finding *finding)
{
    const struct array *a = finding_array(finding, A), *b = finding_array(finding, B);
    if (!a || !b || !structure_other_part(a, b))
        return false;
    int64_t size = MAX(1, (int64_t)a->layout->dtype->size);
    g_string_append_printf(
        text, " writes to another part of its array: from element %" PRId64 " against %" PRId64,
        a->start / size, b->start / size);
    return true;
}

static void append_origins(GString *text, const struct finding *finding)
{
    const struct op *a = finding->origins[A], *b = finding->origins[B];
    if (a && b && a->id == b->id && a->name == b->name) {
        g_string_append_printf(text, " is given the result of op %" PRId64 ", ", a->id);
        sentence_append_op(text, a);
        g_string_append(text, ", which does other work in each run");
        return;
    }
    g_string_append(text, " is given ");
    for (int run = A; run < RUNS; run++) {
        const struct op *origin = finding->origins[run];
        if (origin) {
            g_string_append_printf(text, "the result of op %" PRId64 ", ", origin->id);
            sentence_append_op(text, origin);
            g_string_append_c(text, ',');
        } else {
            g_string_append(text, "an array from Java");
        }
        g_string_append_printf(text, " in %s%s", run_names[run], run == A ? ", and " : "");
    }
}

static void append_exit(GString *text, const struct comparison *comparison,
                        const struct finding *finding)
{
    g_string_printf(text, "A exits with status %d and B with %d",
                    log_reader_run(comparison->runs[A]->reader)->exit_status,
                    log_reader_run(comparison->runs[B]->reader)->exit_status);
    if (!finding->ops[B])
        return;
    g_string_append(text, "; the last op that both reach is ");
    sentence_append_op(text, finding->ops[B]);
    const struct operand_ref *slot = &finding->slots[B];
    if (!slot->op)
        return;
    g_string_append_printf(text, ", and %s %u of %s is ", side_noun(slot->side), slot->position,
                           slot->op == finding->ops[B] ? "that" : slot->op->name);
    append_shapes(text, finding);
}

static void append_sequence(GString *text, const struct cause *cause)
{
    const struct op *a = cause->finding.ops[A], *b = cause->finding.ops[B];
    append_subject(text, b ?: a);
    if (a && b && a->name == b->name) {
        g_string_append(text, " is among other ops, which give other results");
        return;
    }
    g_string_append_printf(text, " runs in %s only", run_names[b ? B : A]);
    if (a && b)
        g_string_append_printf(text, "; A runs %s", a->name);
    else
        append_calls(text, cause);
}

char *sentence_of_cause(const struct comparison *comparison, const struct cause *cause)
{
    const struct finding *finding = &cause->finding;
    const struct op *a = finding->ops[A];
    GString *text = g_string_new(NULL);
    int failed = a && structure_has_failed(a) ? A : B;
    if (finding->kind != FINDING_EXIT && finding->kind != FINDING_SEQUENCE)
        append_subject(text, finding->kind == FINDING_FAILURE ? finding->ops[failed]
                                                              : finding_op(finding));
    switch (finding->kind) {
    case FINDING_EXIT:
        append_exit(text, comparison, finding);
        break;
    case FINDING_SEQUENCE:
        append_sequence(text, cause);
        break;
    case FINDING_FAILURE:
        g_string_append_printf(text, " %s in %s only",
                               finding->ops[failed]->status == OP_CRASHED ? "crashes" : "fails",
                               run_names[failed]);
        break;
    case FINDING_ARGS:
        append_argument(text, finding);
        break;
    case FINDING_SHAPES:
        if (append_places(text, finding))
            break;
        g_string_append(text, finding->slots[A].side == INPUTS ? " is given an array"
                                                               : " is asked for a result");
        g_string_append(text, " of another shape or type: ");
        append_shapes(text, finding);
        break;
    case FINDING_SOURCE:
        append_origins(text, finding);
        break;
    case FINDING_OUTSIDE:
        if (comparison->only[A] || comparison->only[B])
            g_string_append(text, " is given an array that came to differ outside the chosen ops");
        else if (!append_scalars(text, finding))
            g_string_append(text, " is given an array that came to differ outside any op");
        break;
    default:
        g_string_append(text, " gives other results from the same inputs and arguments");
        if (finding->replay.result)
            g_string_append_printf(text, ", when %s's is replayed on %s's libnd4j",
                                   run_names[finding->replay.run], run_names[!finding->replay.run]);
    }
    return g_string_free(text, FALSE);
}

/* How much of what both runs compute agrees. */
static void append_agreement(GString *text, const struct judgement *judgement)
{
    g_autofree char *all = text_count(judgement->pairs, "op");
    g_autofree char *same = text_count(judgement->same_pairs, NULL);
    g_autofree char *close = text_count(judgement->agreeing_pairs - judgement->same_pairs, NULL);
    if (!judgement->pairs)
        g_string_append(text, "the runs have no op in common");
    else if (judgement->same_pairs == judgement->pairs)
        g_string_append_printf(text, "all that both runs compute, %s, has the same bits", all);
    else
        g_string_append_printf(text, "of the %s that both runs have, %s %s the same bits", all,
                               same, judgement->same_pairs == 1 ? "gives" : "give");
    if (judgement->agreeing_pairs > judgement->same_pairs)
        g_string_append_printf(text, " and %s more %s within the tolerance", close,
                               judgement->agreeing_pairs - judgement->same_pairs == 1 ? "is"
                                                                                      : "are");
}

static void append_tests(GString *text, const struct comparison *comparison)
{
    int64_t different = comparison_count_tests(comparison, VERDICT_DIFFERENT);
    g_autofree char *some = text_count(different, NULL);
    g_autofree char *all = text_count(comparison->tests->len, "test");
    if (different)
        g_string_append_printf(text, "%s of %s %s; ", some, all,
                               different == 1 ? "differs" : "differ");
}

static void append_different(GString *text, const struct comparison *comparison)
{
    g_autofree char *sentence = sentence_of_cause(comparison, comparison->first_cause);
    g_string_append(text, sentence);
    int64_t others = (int64_t)comparison->judgement.causes->len - comparison->accepted - 1;
    g_autofree char *more = text_count(others, "more cause");
    if (others)
        g_string_append_printf(text, " (and %s)", more);
    g_string_append(text, "; ");
    append_tests(text, comparison);
    append_agreement(text, &comparison->judgement);
}

static void append_drift(GString *text, const struct judgement *judgement)
{
    g_string_assign(text, "rounding noise");
    if (judgement->first_bits.kind && !judgement->causes->len)
        g_string_append_printf(text, " from %s", finding_op(&judgement->first_bits)->name);
    g_string_append(text, " grew past the tolerance in ");
    sentence_append_op(text, finding_op(&judgement->jump));
    g_autofree char *ops = text_count(judgement->unverified, "op");
    if (judgement->replayed && !judgement->unverified_pairs) {
        g_string_append(text, "; replay shows that no op of both runs changed its behaviour");
        if (judgement->unverified)
            g_string_append_printf(text, ", but %s that only one has could not be verified", ops);
        return;
    }
    g_string_append(text, "; no op was seen to change its behaviour");
    if (judgement->unverified)
        g_string_append_printf(text, ", but %s could not be verified", ops);
}

char *sentence_of_verdict(const struct comparison *comparison)
{
    const struct judgement *judgement = &comparison->judgement;
    GString *text = g_string_new(NULL);
    g_autofree char *ops = text_count(judgement->pairs, "op");
    g_autofree char *causes = text_count(comparison->accepted, "cause");
    switch (comparison->verdict) {
    case VERDICT_IDENTICAL:
        g_string_printf(text, "the same %s, with the same bits%s", ops,
                        judgement->first_structure.kind ? ", in another order" : "");
        break;
    case VERDICT_NOISE:
        g_string_printf(text,
                        "the results agree within rounding%s; the largest relative error is %.2g",
                        comparison->overview->restructurings->len ? ", through other ops" : "",
                        judgement->worst_error);
        break;
    case VERDICT_ACCEPTED:
        g_string_printf(text, "the runs differ only by %s that %s accepts; ", causes,
                        comparison->accept_file->path);
        append_agreement(text, judgement);
        break;
    case VERDICT_DRIFT:
        append_drift(text, judgement);
        break;
    case VERDICT_DIFFERENT:
        append_different(text, comparison);
        break;
    default:
        g_string_printf(text, "no %sdifference in %s, but %snot all could be compared",
                        comparison->accepted ? "unaccepted " : "", ops,
                        comparison->overview->restructurings->len ? "other ops run too, and " : "");
    }
    g_string_append_c(text, '.');
    if (comparison->ends_in_nan[A] && comparison->ends_in_nan[B])
        g_string_append(text, " Both runs end in NaN.");
    else if (comparison->ends_in_nan[A] || comparison->ends_in_nan[B])
        g_string_append_printf(text, " %s ends in NaN.", run_names[comparison->ends_in_nan[B]]);
    int64_t removed = comparison_count_tests(comparison, VERDICT_REMOVED);
    g_autofree char *tests = text_count(removed, "test");
    if (removed)
        g_string_append_printf(text, " %s ran in A only.", tests);
    if (judgement->estimated)
        g_string_append(text, " This is an estimate from summaries.");
    return g_string_free(text, FALSE);
}
