#include "reports/page/comparison/comparison_page.h"

#include "analysis/compare/times.h"
#include "reports/common/json.h"
#include "reports/compare/sentences.h"
#include "reports/compare/wording.h"
#include "reports/page/columns.h"
#include "reports/page/comparison/heat.h"
#include "reports/page/comparison/operands.h"

static const char body[] =
#include "reports/page/comparison/body.html.inc"
    ;
static const char script[] =
#include "reports/page/comparison/page.js.inc"
    ;

/* The index of the step that holds the finding's op of one run, or -1. */
static int64_t row_of(const struct comparison *comparison, const struct finding *finding, int run)
{
    const struct op *op = finding->kind ? finding->ops[run] : NULL;
    return op ? overview_row_of(comparison->overview, run, op) : -1;
}

/* A finding about other ops has its two ops in different rows. */
static void add_rows(struct json *out, const char *name, const struct comparison *comparison,
                     const struct finding *finding)
{
    json_begin_array(out, name);
    for (int run = A; run < RUNS; run++)
        if (row_of(comparison, finding, run) >= 0)
            json_add_integer(out, NULL, row_of(comparison, finding, run));
    json_end(out);
}

static void add_marks(struct json *out, const struct comparison *comparison)
{
    json_begin_object(out, "marks");
    add_rows(out, "cause", comparison, &comparison->cause);
    json_begin_array(out, "otherCauses");
    for (guint i = 0; i < comparison->judgement.causes->len; i++) {
        const struct cause *cause = comparison->judgement.causes->pdata[i];
        if (cause != comparison->first_cause)
            add_rows(out, NULL, comparison, &cause->finding);
    }
    json_end(out);
    add_rows(out, "jump", comparison, &comparison->judgement.jump);
    add_rows(out, "firstBits", comparison, &comparison->judgement.first_bits);
    add_rows(out, "firstStructure", comparison, &comparison->judgement.first_structure);
    json_end(out);
}

static void add_section(struct json *out, const struct comparison *comparison,
                        const struct section *section)
{
    json_begin_object(out, NULL);
    json_add_text(out, "heading", section->heading);
    if (section->finding) {
        json_add_text(out, "kind", finding_kind_name(section->finding->kind));
        add_rows(out, "rows", comparison, section->finding);
    }
    json_begin_array(out, "lines");
    for (guint i = 0; i < section->lines->len; i++) {
        const struct line *line = &g_array_index(section->lines, struct line, i);
        json_begin_object(out, NULL);
        json_add_text(out, "label", line->label);
        json_add_text(out, "a", line->texts[A]);
        json_add_text(out, "b", line->texts[B]);
        json_end(out);
    }
    json_end(out);
    json_end(out);
}

static void add_pair(struct json *out, const char *name, const int64_t pair[RUNS])
{
    layout_append_list(json_member(out, name), pair, RUNS);
}

static void add_times(struct json *out, const char *name, const GArray *times)
{
    json_begin_array(out, name);
    for (guint i = 0; i < times->len; i++) {
        const struct time_row *row = &g_array_index(times, struct time_row, i);
        g_autofree char *text =
            row->next ? g_strdup_printf("after %s, before %s%s", row->name, row->next,
                                        row->is_between_iterations ? ", between iterations" : "")
                      : NULL;
        json_begin_object(out, NULL);
        json_add_text(out, "name", text ?: row->name);
        add_pair(out, "amounts", row->cpu_ns);
        add_pair(out, "calls", row->calls);
        json_end(out);
    }
    json_end(out);
}

static void add_peaks(struct json *out, const GArray *peaks)
{
    json_begin_array(out, "peaks");
    for (guint i = 0; i < peaks->len; i++) {
        const struct peak_row *row = &g_array_index(peaks, struct peak_row, i);
        g_autofree char *name =
            row->line ? g_strdup_printf("%s (%s)", row->line, allocation_kind_names[row->kind])
                      : NULL;
        json_begin_object(out, NULL);
        json_add_text(out, "name", name ?: "all lines");
        add_pair(out, "amounts", row->bytes);
        json_end(out);
    }
    json_end(out);
}

static void add_steps(struct json *out, const struct comparison *comparison)
{
    const GArray *all = comparison->overview->rows;
    const struct row *rows = (const struct row *)all->data;
    json_begin_array(out, "errors");
    for (guint i = 0; i < all->len; i++)
        page_add_number(out, NULL, rows[i].error);
    json_end(out);
    json_begin_array(out, "moved");
    for (guint i = 0; i < all->len; i++)
        if (rows[i].moved)
            json_add_integer(out, NULL, i);
    json_end(out);
    g_autoptr(GArray) a = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) b = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; i < all->len; i++) {
        g_array_append_val(a, rows[i].ids[A]);
        g_array_append_val(b, rows[i].ids[B]);
    }
    const struct listed_run runs[RUNS] = {
        {comparison->runs[A]->reader, comparison->runs[A]->name, a},
        {comparison->runs[B]->reader, comparison->runs[B]->name, b}};
    page_add_columns(out, runs, RUNS);
}

static const struct finding *blamed(const struct comparison *comparison)
{
    const struct finding *const findings[] = {&comparison->cause, &comparison->lead,
                                              &comparison->judgement.jump,
                                              &comparison->judgement.first_bits};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++)
        if (findings[i]->kind && finding_op(findings[i]))
            return findings[i];
    return NULL;
}

void comparison_page_write(FILE *stream, const struct comparison *comparison)
{
    g_autoptr(Json) out = json_new_object();
    g_autofree char *sentence = sentence_of_verdict(comparison);
    json_add_text(out, "verdict", verdict_name(comparison->verdict));
    json_add_text(out, "sentence", sentence);
    page_add_number(out, "rtol", comparison->tolerance.rtol);

    g_autoptr(GArray) sections = wording_sections(comparison);
    json_begin_array(out, "sections");
    for (guint i = 0; i < sections->len; i++)
        add_section(out, comparison, &g_array_index(sections, struct section, i));
    json_end(out);

    add_marks(out, comparison);
    add_steps(out, comparison);
    if (blamed(comparison))
        page_add_operands(out, comparison, blamed(comparison));
    page_add_heat(out, comparison);
    add_times(out, "timesByOp", comparison->times[BY_OP]);
    add_times(out, "timesByLine", comparison->times[BY_LINE]);
    add_times(out, "timesByLayer", comparison->times[BY_LAYER]);
    add_times(out, "between", comparison->between);
    add_peaks(out, comparison->peaks);
    json_add_integer(out, "stepsARow", comparison->overview->steps_a_row);
    page_write(stream, body, script, out);
}
