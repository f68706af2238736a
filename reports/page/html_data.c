#include "reports/page/html_data.h"

#include "analysis/compare/times.h"
#include "base/units.h"
#include "reports/common/json.h"
#include "reports/compare/sentences.h"
#include "reports/compare/wording.h"
#include "reports/page/html_heat.h"
#include "reports/page/html_number.h"
#include "reports/page/html_steps.h"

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

static void add_time(struct json *out, const char *name, int64_t ns)
{
    g_autofree char *text = units_format_time(ns);
    json_add_text(out, name, text);
}

static void add_times(struct json *out, const char *name, const GArray *times)
{
    json_begin_array(out, name);
    for (guint i = 0; i < times->len; i++) {
        const struct time_row *row = &g_array_index(times, struct time_row, i);
        int64_t change = row->cpu_ns[B] - row->cpu_ns[A];
        json_begin_object(out, NULL);
        json_add_text(out, "name", row->name);
        add_time(out, "a", row->cpu_ns[A]);
        add_time(out, "b", row->cpu_ns[B]);
        add_time(out, "change", ABS(change));
        json_add_integer(out, "changeNs", change);
        json_add_integer(out, "callsA", row->calls[A]);
        json_add_integer(out, "callsB", row->calls[B]);
        json_end(out);
    }
    json_end(out);
}

char *html_data(const struct comparison *comparison)
{
    g_autoptr(Json) out = json_new_object();
    g_autofree char *sentence = sentence_of_verdict(comparison);
    json_add_text(out, "verdict", verdict_name(comparison->verdict));
    json_add_text(out, "sentence", sentence);
    html_add_number(out, "rtol", comparison->tolerance.rtol);

    g_autoptr(GArray) sections = wording_sections(comparison);
    json_begin_array(out, "sections");
    for (guint i = 0; i < sections->len; i++)
        add_section(out, comparison, &g_array_index(sections, struct section, i));
    json_end(out);

    add_marks(out, comparison);
    html_add_steps(out, comparison);
    html_add_heat(out, comparison);
    add_times(out, "timesByOp", comparison->times[BY_OP]);
    add_times(out, "timesByLine", comparison->times[BY_LINE]);
    add_times(out, "timesByLayer", comparison->times[BY_LAYER]);
    json_add_integer(out, "stepsARow", comparison->overview->steps_a_row);
    return g_strdup(json_finish(out)->str);
}
