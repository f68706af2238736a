#include "base/text.h"
#include "analysis/changes.h"
#include "analysis/times.h"
#include "base/units.h"
#include "reports/compare/element.h"
#include "reports/compare/views.h"
#include "reports/terminal.h"

#include <inttypes.h>

#define LABEL "  %-9s "

enum { TIME_ROWS = 5 };

static const char *const run_names[RUNS] = {"A", "B"};

static const char *const reasons[FINDING_KINDS] = {
    [FINDING_OUTPUTS] = "gives other results from the same inputs and arguments",
    [FINDING_ROUNDING] = "rounds differently",
    [FINDING_ARGS] = "is given other arguments",
    [FINDING_SHAPES] = "is given an array of another shape or type",
    [FINDING_SEQUENCE] = "is where the runs stop running the same ops",
    [FINDING_OUTSIDE] = "is given an array that came to differ outside any op",
    [FINDING_FAILURE] = "fails in one run only",
};

static const struct op *either_op(const struct finding *finding)
{
    return finding->ops[A] ?: finding->ops[B];
}

static void print_verdict(const struct comparison *comparison)
{
    enum verdict verdict = comparison->verdict;
    bool good = verdict == VERDICT_IDENTICAL || verdict == VERDICT_NOISE;
    terminal_print(good ? STYLE_GOOD : STYLE_PROBLEM, "%s", verdict_name(verdict));
    g_autofree char *ops = text_count(comparison->pairs, "op");
    if (verdict == VERDICT_IDENTICAL) {
        terminal_line(": the same %s, with the same bits.", ops);
    } else if (verdict == VERDICT_NOISE) {
        terminal_line(": the results agree within rounding; the largest relative error is %.2g.",
                      comparison->worst_error);
    } else if (verdict == VERDICT_DRIFT) {
        terminal_line(": no op changed its behaviour, but rounding noise grew past the tolerance "
                      "at %s.",
                      either_op(&comparison->jump)->name);
    } else if (verdict == VERDICT_INCOMPLETE) {
        terminal_line(": no difference in %s, but not all could be compared.", ops);
    } else {
        const struct op *op = either_op(&comparison->cause);
        const struct frame *frame = stack_caller(op->stack) ?: stack_site(op->stack);
        terminal_print(STYLE_PLAIN, ": ");
        terminal_print(STYLE_NAME, "%s", op->name);
        if (frame && frame->file)
            terminal_print(STYLE_PLAIN, " at %s:%" PRId64, frame->file, frame->line);
        terminal_line(" %s.", reasons[comparison->cause.kind]);
    }
}

/* One line if both sides say the same, and else a line for each. */
static void print_sides(const char *label, char *const texts[RUNS])
{
    bool same = g_strcmp0(texts[A], texts[B]) == 0;
    for (int run = A; run < (same ? B : RUNS); run++)
        if (texts[run])
            terminal_line(LABEL "%s%s%s", run == A || !texts[A] ? label : "",
                          same ? "" : run_names[run], same ? "" : ": ", texts[run]);
}

typedef char *describer(const struct comparison *comparison, const struct finding *finding,
                        int run);

static char *describe_op(const struct comparison *comparison, const struct finding *finding,
                         int run)
{
    const struct op *op = finding->ops[run];
    if (!op)
        return g_strdup("none");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64 ", %s (pass %" PRId64 ", thread %s)", op->id, op->name,
                    trace_pass_of(comparison->traces[run], op), op->thread->name);
    if (op->status != OP_OK || finding->kind == FINDING_FAILURE)
        g_string_append_printf(text, ", %s", op_status_name(op->status));
    if (op->error)
        g_string_append_printf(text, ": %s", op->error);
    return g_string_free(text, FALSE);
}

static char *describe_caller(G_GNUC_UNUSED const struct comparison *comparison,
                             const struct finding *finding, int run)
{
    const struct frame *caller = finding->ops[run] ? stack_caller(finding->ops[run]->stack) : NULL;
    return caller ? frame_text(caller) : NULL;
}

static char *describe_site(G_GNUC_UNUSED const struct comparison *comparison,
                           const struct finding *finding, int run)
{
    const struct stack *stack = finding->ops[run] ? finding->ops[run]->stack : NULL;
    return stack_site(stack) != stack_caller(stack) && stack_site(stack)
               ? frame_text(stack_site(stack))
               : NULL;
}

static char *describe_argument(G_GNUC_UNUSED const struct comparison *comparison,
                               const struct finding *finding, int run)
{
    if (!finding->argument)
        return NULL;
    struct elements list = finding_argument(finding, run);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s[%zu] = ", finding->argument, finding->argument_index);
    if (finding->argument_index < list.length)
        elements_append_text(text, &list, finding->argument_index);
    else
        g_string_append(text, "none");
    return g_string_free(text, FALSE);
}

static char *describe_array(G_GNUC_UNUSED const struct comparison *comparison,
                            const struct finding *finding, int run)
{
    if (!finding->has_array)
        return NULL;
    const struct array *array = finding_array(finding, run);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %u, ", finding->side == INPUTS ? "input" : "output",
                    finding->position);
    if (array && array->layout) {
        g_string_append_printf(text, "%s ", array->layout->dtype->name);
        layout_append_list(text, array->layout->shape, array->layout->rank);
    } else {
        g_string_append(text, array ? missing_name(array->missing) : "none");
    }
    return g_string_free(text, FALSE);
}

static const struct {
    const char *label;
    describer *describe;
} rows[] = {
    {"op", describe_op},       {"line", describe_caller},
    {"in", describe_site},     {"argument", describe_argument},
    {"array", describe_array},
};

static void print_element(const char *label, const struct comparison *comparison,
                          const struct finding *finding, int64_t index)
{
    g_autoptr(GString) text = g_string_new(NULL);
    element_append_index(text, finding, index);
    for (int run = A; run < RUNS; run++) {
        g_string_append(text, run == A ? " is " : " and ");
        element_append_value(text, elements_append_text, comparison, finding, run, index);
        g_string_append_printf(text, " in %s", run_names[run]);
    }
    terminal_line(LABEL "%s", label, text->str);
}

static void print_distance(const struct comparison *comparison, const struct finding *finding)
{
    const struct distance *distance = &finding->distance;
    if (distance->evidence == EVIDENCE_HASHES)
        terminal_line(LABEL "%s", "error", "unknown: the hashes differ, but not the summaries");
    if (distance->evidence != EVIDENCE_VALUES && distance->evidence != EVIDENCE_SKETCHES)
        return;
    terminal_print(STYLE_PLAIN, LABEL "%.2g relative", "error", distance_relative(distance));
    if (finding->input_error > 0)
        terminal_print(STYLE_PLAIN, ", from %.2g in its inputs", finding->input_error);
    if (distance->evidence == EVIDENCE_SKETCHES) {
        terminal_line(", estimated from summaries");
        return;
    }
    g_autofree char *elements = text_count(finding_array(finding, A)->layout->length, "element");
    g_autofree char *differing = text_count(distance->differing, NULL);
    terminal_line("; %s of %s %s", differing, elements,
                  distance->differing == 1 ? "differs" : "differ");
    print_element("first", comparison, finding, distance->first);
    if (distance->worst != distance->first)
        print_element("worst", comparison, finding, distance->worst);
}

static void print_heading(const char *heading)
{
    terminal_newline();
    terminal_print(STYLE_HEADING, "%s", heading);
}

static void print_finding(const char *heading, const struct comparison *comparison,
                          const struct finding *finding)
{
    const struct finding *cause = &comparison->cause;
    if (!finding->kind ||
        (finding != cause && cause->kind && either_op(finding) == either_op(cause)))
        return;
    print_heading(heading);
    terminal_print(STYLE_KIND, " (%s)", finding_kind_name(finding->kind));
    terminal_newline();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *a = rows[i].describe(comparison, finding, A);
        g_autofree char *b = rows[i].describe(comparison, finding, B);
        print_sides(rows[i].label, (char *[]){a, b});
    }
    print_distance(comparison, finding);
}

static void print_gaps(const struct comparison *comparison)
{
    if (!comparison->gaps->len && !comparison->estimated)
        return;
    print_heading("Not compared");
    terminal_newline();
    for (guint i = 0; i < comparison->gaps->len; i++)
        terminal_line("  %s", (char *)comparison->gaps->pdata[i]);
    if (comparison->estimated)
        terminal_line("  some values were not kept, so their errors are estimated from summaries");
}

static void print_runs(const struct comparison *comparison)
{
    print_heading("Runs");
    terminal_newline();
    g_autofree char *a = text_count(comparison->traces[A]->ops->len, "op");
    g_autofree char *b = text_count(comparison->traces[B]->ops->len, "op");
    for (int run = A; run < RUNS; run++)
        terminal_line(LABEL "%s, %s", run_names[run],
                      log_reader_path(comparison->traces[run]->reader), run == A ? a : b);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        print_sides(change->name, (char *[]){(char *)(change->values[A] ?: "not set"),
                                             (char *)(change->values[B] ?: "not set")});
    }
}

static void print_times(const GArray *times)
{
    if (!times->len)
        return;
    print_heading("CPU time");
    terminal_line("%-18s %10s %10s %9s %9s", ", largest change", "A", "B", "calls A", "calls B");
    for (guint i = 0; i < MIN(times->len, TIME_ROWS); i++) {
        const struct op_time *time = &g_array_index(times, struct op_time, i);
        g_autofree char *a = units_format_time(time->cpu_ns[A]);
        g_autofree char *b = units_format_time(time->cpu_ns[B]);
        terminal_print(STYLE_NAME, "  %-24s", time->name);
        terminal_line(" %10s %10s %9" PRId64 " %9" PRId64, a, b, time->calls[A], time->calls[B]);
    }
}

void print_as_text(const struct comparison *comparison)
{
    print_verdict(comparison);
    print_finding("Cause", comparison, &comparison->cause);
    print_finding("Where the error jumps", comparison, &comparison->jump);
    print_finding("First difference in bits", comparison, &comparison->first_bits);
    print_finding("First difference in structure", comparison, &comparison->first_structure);
    print_gaps(comparison);
    print_runs(comparison);
    print_times(comparison->times);
}
