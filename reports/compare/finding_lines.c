#include "reports/compare/finding_lines.h"

#include "analysis/ops/semantics.h"
#include "base/text.h"
#include "reports/common/scope_text.h"
#include "reports/compare/command_line.h"
#include "reports/compare/element.h"
#include "reports/compare/sentences.h"
#include "reports/compare/source.h"

#include <inttypes.h>
#include <math.h>

/* One side of a finding. Each describer returns NULL if it has nothing to say. */
struct view {
    const struct finding *finding;
    const struct loaded_run *logged;
    const struct op *op;
    int run;
    struct passes *passes;
};

static char *describe_op(const struct view *view)
{
    const struct op *op = view->op;
    if (!op)
        return g_strdup("none");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64 ", %s, on thread %s", op->id, op->name, op->thread->name);
    g_autofree char *process = process_text(op->thread->process);
    if (log_reader_run(view->logged->reader)->processes->len > 1)
        g_string_append_printf(text, " of %s", process);
    if (op->status != OP_OK || view->finding->kind == FINDING_FAILURE)
        g_string_append_printf(text, ", %s", op_status_name(op->status));
    if (op->error)
        g_string_append_printf(text, ": %s", op->error);
    return g_string_free(text, FALSE);
}

static char *describe_line(const struct view *view)
{
    const struct frame *caller = view->op ? stack_caller(view->op->stack) : NULL;
    if (!caller)
        return NULL;
    g_autofree char *frame = frame_text(caller);
    if (view->op->iteration != NO_ITERATION)
        return g_steal_pointer(&frame);
    return g_strdup_printf("%s, pass %" PRId64, frame, passes_number(view->passes, view->op));
}

static char *describe_scope(const struct view *view)
{
    return view->op ? scope_text(view->op) : NULL;
}

static char *describe_test(const struct view *view)
{
    return view->op ? test_text(view->op->test) : NULL;
}

static char *describe_source(const struct view *view)
{
    const struct frame *caller = view->op ? stack_caller(view->op->stack) : NULL;
    return caller ? log_reader_bare_source(view->logged->reader, caller, caller->line) : NULL;
}

static bool has_own_site(const struct op *op)
{
    return op && stack_is_in_library(op->stack);
}

static char *describe_site_source(const struct view *view)
{
    const struct frame *site = has_own_site(view->op) ? stack_site(view->op->stack) : NULL;
    return site ? log_reader_bare_source(view->logged->reader, site, site->line) : NULL;
}

/* The site, or where that is the user's own line, the method that it called. */
static char *describe_library_frame(const struct view *view)
{
    const struct stack *stack = view->op ? view->op->stack : NULL;
    const struct frame *frame = !stack ? NULL
                                : stack->site != stack->caller
                                    ? stack_site(stack)
                                    : stack_frame(stack, stack->caller - 1);
    return frame ? frame_text(frame) : NULL;
}

static char *describe_argument(const struct view *view)
{
    const struct finding *finding = view->finding;
    if (!finding->argument || !view->op)
        return NULL;
    struct elements list = finding_argument(finding, view->run);
    GString *text = g_string_new(NULL);
    const char *name =
        semantics_argument_name(finding_op(finding), finding->argument, finding->argument_index);
    g_string_printf(text, "%s", name);
    if (g_str_equal(name, finding->argument))
        g_string_append_printf(text, "[%zu]", finding->argument_index);
    g_string_append(text, " = ");
    if (finding->argument_index < list.length)
        elements_append_text(text, &list, finding->argument_index);
    else
        g_string_append(text, "none");
    return g_string_free(text, FALSE);
}

static char *describe_array(const struct view *view)
{
    const struct operand_ref *slot = &view->finding->slots[view->run];
    if (!slot->op)
        return NULL;
    const struct array *array = finding_array(view->finding, view->run);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %u", slot->side == INPUTS ? "input" : "output", slot->position);
    if (slot->op != view->op)
        g_string_append_printf(text, " of op %" PRId64 ", %s", slot->op->id, slot->op->name);
    if (array && array->layout) {
        g_string_append_printf(text, ", %s ", array->layout->dtype->name);
        layout_append_list(text, array->layout->shape, array->layout->rank);
    } else {
        g_string_append_printf(text, ", %s", array ? missing_name(array->missing) : "none");
    }
    return g_string_free(text, FALSE);
}

static char *describe_origin(const struct view *view)
{
    const struct op *origin = view->finding->origins[view->run];
    if (!origin)
        return view->finding->kind == FINDING_SOURCE ? g_strdup("Java") : NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "op %" PRId64 ", ", origin->id);
    sentence_append_op(text, origin);
    if (origin->iteration == NO_ITERATION)
        g_string_append_printf(text, ", pass %" PRId64, passes_number(view->passes, origin));
    g_autofree char *site = has_own_site(origin) ? frame_text(stack_site(origin->stack)) : NULL;
    if (site)
        g_string_append_printf(text, ", in %s", site);
    return g_string_free(text, FALSE);
}

static const struct {
    const char *label;
    char *(*describe)(const struct view *view);
} describers[] = {
    {"op", describe_op},
    {"scope", describe_scope},
    {"test", describe_test},
    {"line", describe_line},
    {"source", describe_source},
    {"in", describe_library_frame},
    {"source", describe_site_source},
    {"argument", describe_argument},
    {"array", describe_array},
    {"made by", describe_origin},
};

static char *describe_error(const struct finding *finding)
{
    const struct distance *distance = &finding->distance;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.2g relative", distance_relative(distance));
    if (finding->input_error > 0)
        g_string_append_printf(text, ", from %.2g in its inputs", finding->input_error);
    if (distance->evidence == EVIDENCE_SKETCHES) {
        g_string_append(text, ", estimated from summaries");
    } else {
        g_autofree char *elements =
            text_count(finding_array(finding, A)->layout->length, "element");
        g_autofree char *differing = text_count(distance->differing, NULL);
        g_string_append_printf(text, "; %s of %s %s", differing, elements,
                               distance->differing == 1 ? "differs" : "differ");
    }
    return g_string_free(text, FALSE);
}

static char *describe_element(const struct comparison *comparison, const struct finding *finding,
                              int64_t index)
{
    GString *text = g_string_new(NULL);
    element_append_index(text, finding, index);
    g_autofree char *parameter = element_parameter(comparison, finding, index);
    if (parameter)
        g_string_append_printf(text, ", %s,", parameter);
    for (int run = A; run < RUNS; run++) {
        g_string_append(text, run == A ? " is " : " and ");
        element_append_value(text, elements_append_text, comparison, finding, run, index);
        g_string_append(text, run == A ? " in A" : " in B");
    }
    return g_string_free(text, FALSE);
}

static void add_distance(GArray *lines, const struct comparison *comparison,
                         const struct finding *finding)
{
    const struct distance *distance = &finding->distance;
    if (finding->replay.result)
        lines_add_once(
            lines, "error",
            g_strdup_printf(
                "%.2g relative, on the inputs of %s; oplog-replay --on shows the elements",
                finding->replay.error, finding->replay.run == A ? "A" : "B"));
    if (distance->evidence == EVIDENCE_HASHES)
        lines_add_once(lines, "error",
                       g_strdup("unknown: the hashes differ, but not the summaries"));
    if (distance->evidence != EVIDENCE_VALUES && distance->evidence != EVIDENCE_SKETCHES)
        return;
    lines_add_once(lines, "error", describe_error(finding));
    if (distance->evidence == EVIDENCE_VALUES) {
        if (distance->first != distance->worst)
            lines_add_once(lines, "first", describe_element(comparison, finding, distance->first));
        lines_add_once(lines, "worst", describe_element(comparison, finding, distance->worst));
    }
    double rtol = tolerance_passing(distance_relative(distance));
    if (finding == &comparison->judgement.jump)
        lines_add_once(lines, "passes",
                       isfinite(rtol) ? g_strdup_printf("with --rtol %g", rtol)
                                      : g_strdup("with no tolerance"));
}

static void add_edit(GArray *lines, const struct comparison *comparison,
                     const struct finding *finding, frame_chooser *choose)
{
    if (!source_differs(comparison, finding, choose))
        return;
    const struct frame *frame = choose(finding->ops[A]->stack);
    lines_add_once(lines, "edited",
                   g_strdup_printf("the source of this line of %s.%s differs between the runs",
                                   frame->class_name, frame->method));
}

void finding_lines_add(GArray *lines, const struct comparison *comparison,
                       const struct finding *finding)
{
    const struct view a = {finding, comparison->runs[A], finding->ops[A], A, comparison->passes[A]};
    const struct view b = {finding, comparison->runs[B], finding->ops[B], B, comparison->passes[B]};
    for (size_t i = 0; i < G_N_ELEMENTS(describers); i++)
        lines_add(lines, describers[i].label, describers[i].describe(&a),
                  describers[i].describe(&b));
    add_edit(lines, comparison, finding, stack_caller);
    if (has_own_site(a.op) || has_own_site(b.op))
        add_edit(lines, comparison, finding, stack_site);
    add_distance(lines, comparison, finding);
}

void cause_lines_add(GArray *lines, const struct cause *cause)
{
    enum { SHOWN_CULPRITS = 8 };
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool is_args = cause->finding.kind == FINDING_ARGS;
    for (guint i = 0; i < cause->culprits->len && names->len < SHOWN_CULPRITS; i++) {
        const struct culprit *culprit = &g_array_index(cause->culprits, struct culprit, i);
        const char *name = is_args ? culprit->argument : culprit->op ? culprit->op->name : NULL;
        if (name && !g_ptr_array_find(names, name, NULL))
            g_ptr_array_add(names, (gpointer)name);
    }
    g_ptr_array_add(names, NULL);
    if (names->len > 2)
        lines_add_once(lines, is_args ? "changed" : "with",
                       g_strjoinv(", ", (char **)names->pdata));
    if (cause->count > 1)
        lines_add_once(lines, "occurs", text_count(cause->count, "time"));
}
