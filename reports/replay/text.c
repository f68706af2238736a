#include "base/text.h"
#include "base/units.h"
#include "reports/common/scope_text.h"
#include "reports/common/terminal.h"
#include "reports/replay/views.h"
#include "reports/replay/wording.h"

#include <inttypes.h>

enum { DETAILED_FINDINGS = 12, TIME_ROWS = 12, SKIPPED_NAMES = 8, COLUMN = 12 };

static const struct replay_finding *finding_at(const struct survey *survey, guint index)
{
    return &g_array_index(survey->findings, struct replay_finding, index);
}

/* Between releases, an op's findings on several libraries are told as one. */
static guint group_end(const struct survey *survey, guint first)
{
    const struct replay_finding *own = finding_at(survey, first);
    guint end = first + 1;
    while (survey->is_on_others && end < survey->findings->len &&
           finding_at(survey, end)->op == own->op &&
           finding_at(survey, end)->changed.in == own->changed.in &&
           finding_at(survey, end)->deviation.reply.outcome == own->deviation.reply.outcome)
        end++;
    return end;
}

static char *sentence_of(const struct survey *survey, guint first, const struct op *op)
{
    g_autoptr(GString) libraries = g_string_new(NULL);
    for (guint i = first, end = group_end(survey, first); i < end; i++)
        g_string_append_printf(libraries, "%s%s",
                               i == first    ? ""
                               : i + 1 < end ? ", "
                                             : " and ",
                               replay_library_name(survey, finding_at(survey, i)->library));
    const struct replay_finding *finding = finding_at(survey, first);
    g_autofree char *what = replay_deviation_text(op, &finding->deviation, libraries->str);
    struct release_change changed = finding->changed;
    if (changed.in == changed.after)
        return g_strconcat(op->name, " ", what, NULL);
    return changed.in == changed.after + 1
               ? g_strconcat(op->name, " ", what, "; it changed in ", changed.in->name, NULL)
               : g_strconcat(op->name, " ", what, "; it changed after ", changed.after->name,
                             ", by ", changed.in->name, NULL);
}

/* Frees the text, which may be NULL. */
static void print_row(const char *label, char *text)
{
    if (text)
        terminal_line("  %-9s %s", label, text);
    g_free(text);
}

static char *describe_error(const struct op *op, const struct change *change)
{
    if (!change->is_past)
        return NULL;
    const struct layout *layout = op->arrays[OUTPUTS][change->position].layout;
    g_autoptr(GString) shape = g_string_new(NULL);
    layout_append_list(shape, layout->shape, layout->rank);
    return g_strdup_printf("%.2g relative, in output %u, %s %s", change->error, change->position,
                           layout->dtype->name, shape->str);
}

static void print_finding(const struct survey *survey, struct log_reader *reader, guint index,
                          const struct op *op)
{
    const struct replay_finding *finding = finding_at(survey, index);
    const struct frame *caller = stack_caller(op->stack);
    print_row("op", g_strdup_printf("%" PRId64 ", on thread %s", op->id, op->thread->name));
    print_row("scope", scope_text(op));
    print_row("test", test_text(op->test));
    print_row("line", caller ? frame_text(caller) : NULL);
    print_row("source", caller ? log_reader_bare_source(reader, caller, caller->line) : NULL);
    print_row("in", stack_is_in_library(op->stack) ? frame_text(stack_site(op->stack)) : NULL);
    print_row("error", describe_error(op, &finding->deviation.change));
    print_row("worst", replay_element_text(reader, op, &finding->deviation,
                                           replay_library_name(survey, finding->library)));
    print_row("occurs", finding->count > 1 ? text_count(finding->count, "time") : NULL);
}

static void print_findings(const struct survey *survey, struct log_reader *reader)
{
    for (guint first = 0, shown = 0; first < survey->findings->len;
         first = group_end(survey, first)) {
        g_autoptr(Op) op = log_reader_op(reader, finding_at(survey, first)->op);
        if (!op)
            return;
        g_autofree char *sentence = sentence_of(survey, first, op);
        if (first && shown <= DETAILED_FINDINGS)
            terminal_newline();
        terminal_print(STYLE_PROBLEM, "%s",
                       check_names[finding_at(survey, first)->deviation.check]);
        if (shown++ < DETAILED_FINDINGS) {
            terminal_line(": %s.", sentence);
            print_finding(survey, reader, first, op);
        } else {
            terminal_line(": %s (op %" PRId64 ").", sentence, op->id);
        }
    }
}

static void print_counts(const struct survey *survey)
{
    g_autoptr(GString) libraries = g_string_new(NULL);
    for (guint i = 0; i < survey->libraries->len; i++)
        g_string_append_printf(libraries, "%s%s", i ? ", " : "",
                               replay_library_name(survey, survey->libraries->pdata[i]));
    g_autofree char *replayed = text_count(survey->replayed, NULL),
                    *all = text_count(survey->ops, "op");
    g_autofree char *same = text_count(survey->same_bits, NULL),
                    *unseen = text_count(survey->uncompared, NULL);
    if (!survey->replayed) {
        terminal_print(STYLE_PROBLEM, "nothing replayed");
        terminal_line(
            survey->ops ? ": none of %s could be run again." : ": the log has no such op.", all);
        return;
    }
    if (survey->findings->len)
        terminal_newline();
    else
        terminal_print(STYLE_GOOD, "no finding: ");
    terminal_print(STYLE_PLAIN, "%s of %s %s replayed on %s; %s gave the recorded bits", replayed,
                   all, survey->replayed == 1 ? "was" : "were", libraries->str, same);
    if (survey->uncompared)
        terminal_print(STYLE_PLAIN, ", and the log lacks the results of %s", unseen);
    terminal_line(survey->replayed + survey_count_skipped(survey) < survey->ops
                      ? ". The rest are like these; --all takes them too."
                      : ".");
}

static void print_skipped(const struct survey *survey)
{
    if (survey->skipped->len)
        terminal_heading("Skipped");
    for (enum skip reason = 0; reason < SKIPS; reason++) {
        g_autoptr(GString) names = g_string_new(NULL);
        int64_t count = 0, kinds = 0;
        for (guint i = 0; i < survey->skipped->len; i++) {
            const struct skipped_ops *row = &g_array_index(survey->skipped, struct skipped_ops, i);
            if (row->reason == reason && kinds++ <= SKIPPED_NAMES)
                g_string_append_printf(names, "%s%s", kinds > 1 ? ", " : "",
                                       kinds > SKIPPED_NAMES ? "and more" : row->name);
            count += row->reason == reason ? row->count : 0;
        }
        g_autofree char *ops = text_count(count, "op");
        if (count)
            terminal_line("  %s (%s): %s", ops, names->str, replay_skip_text(reason));
    }
}

static void print_time(int width, int64_t ns)
{
    g_autofree char *text = ns < 0 ? g_strdup("-") : units_format_time(ns);
    terminal_print(STYLE_PLAIN, " %*s", width, text);
}

static void print_times(const struct survey *survey)
{
    const struct replay_time *rows = (const struct replay_time *)survey->times->data;
    guint count = MIN(survey->times->len, TIME_ROWS);
    int width = (int)strlen("Time on the same inputs");
    for (guint i = 0; i < count; i++)
        width = MAX(width, (int)strlen(rows[i].name) + 2);
    if (!count)
        return;
    terminal_newline();
    terminal_print(STYLE_HEADING, "%-*s", width, "Time on the same inputs");
    terminal_print(STYLE_PLAIN, " %6s", "calls");
    for (guint each = 0; each < survey->libraries->len; each++)
        terminal_print(STYLE_PLAIN, " %*s", COLUMN,
                       replay_library_name(survey, survey->libraries->pdata[each]));
    terminal_line(" %*s", COLUMN, "recorded");
    for (guint i = 0; i < count; i++) {
        terminal_print(STYLE_NAME, "  %-*s", width - 2, rows[i].name);
        terminal_print(STYLE_PLAIN, " %6" PRId64, rows[i].calls);
        for (guint each = 0; each < survey->libraries->len; each++)
            print_time(MAX(COLUMN, (int)strlen(replay_library_name(
                                       survey, survey->libraries->pdata[each]))),
                       rows[i].ns[each]);
        print_time(COLUMN, rows[i].recorded_ns);
        terminal_newline();
    }
}

void replay_print_as_text(const struct survey *survey, struct log_reader *reader)
{
    print_findings(survey, reader);
    print_counts(survey);
    print_skipped(survey);
    print_times(survey);
}
